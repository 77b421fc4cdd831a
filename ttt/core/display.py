"""How things show themselves in a notebook.

`ttt.views` does the drawing, and it imports the states and results that it draws. So that they need
not import it in turn, they call these two functions, and it registers a version for each class.
"""

from functools import singledispatch
from typing import Protocol

Png = tuple[bytes, dict[str, int]]  # an image file, and the width at which to show it


class Drawing(Protocol):
    def _repr_png_(self) -> Png: ...


@singledispatch
def as_picture(thing: object, title: str | None = None) -> Drawing | None:
    """A picture of the thing, or None if it has none."""
    return None


@singledispatch
def as_html(thing: object) -> str:
    raise NotImplementedError(f"there is no view of a {type(thing).__name__}")


def as_png(thing: object) -> Png | None:
    drawing = as_picture(thing)
    return None if drawing is None else drawing._repr_png_()
