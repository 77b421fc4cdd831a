"""What lessons show things with.

Matplotlib and ipywidgets are slow to import, so what needs them is imported on first use.
"""

from typing import TYPE_CHECKING

from ttt.imports import late_import
from ttt.progress import with_progress
from ttt.views.lessons import claim, source
from ttt.views.pictures import gallery, picture
from ttt.views.reports import table
from ttt.views.trees import search_steps, visit_tree

if TYPE_CHECKING:
    from ttt.views.diagrams import Node, tree
    from ttt.views.plots import blank_axes, error_bars, finished, plot
    from ttt.views.widgets import steps

__all__ = [
    "Node", "blank_axes", "claim", "error_bars", "finished", "gallery", "picture", "plot",
    "search_steps", "source", "steps", "table", "tree", "visit_tree", "with_progress",
]  # fmt: skip

_IMPORTED_LATE = {
    "plot": "plots",
    "error_bars": "plots",
    "blank_axes": "plots",
    "finished": "plots",
    "Node": "diagrams",
    "tree": "diagrams",
    "steps": "widgets",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(late_import(f"{__name__}.{_IMPORTED_LATE[name]}"), name)
