"""A slider through pictures, and what it shares with the board."""

from collections.abc import Iterable, Sequence

import ipywidgets as widgets
from IPython.display import display

from ttt.core.state import State
from ttt.games.records import Game
from ttt.views.pictures import Picture, picture


class Pictured(widgets.VBox):
    """A widget that leaves a picture of itself where no kernel is running, as on GitHub."""

    def _still(self) -> Picture:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        image, about_image = self._still()._repr_png_()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        data = {
            "application/vnd.jupyter.widget-view+json": view,
            "text/plain": f"<{type(self).__name__}: run this cell to use it>",
            "image/png": image,
        }
        display(data, metadata={"image/png": about_image}, raw=True)


class Steps(Pictured):
    def __init__(self, frames: Sequence[State | Picture]) -> None:
        self._frames, last = frames, len(frames) - 1
        self.slider = widgets.IntSlider(last, 0, last, description="step")
        self._image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.slider.observe(lambda change: self._show(), "value")
        self._show()
        super().__init__([self.slider, self._image])

    def _still(self) -> Picture:
        frame = self._frames[self.slider.value]
        return frame if isinstance(frame, Picture) else picture(frame)

    def _show(self) -> None:
        self._image.value, about = self._still()._repr_png_()
        self._image.width = about["width"]


def steps(frames: Game | Iterable[State | Picture]) -> Steps:
    """A slider through a game, or through a list of states or pictures."""
    listed = list(frames.states if isinstance(frames, Game) else frames)
    if not listed:
        raise ValueError("there is nothing to step through")
    return Steps(listed)
