"""Small aids for lessons: a slider through pictures, and a listing of the library's source."""

import inspect
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import Code

from ttt.agents import mcts, search
from ttt.games.records import Game
from ttt.views.pictures import Picture, picture


class Pictured(widgets.VBox):
    """A widget that leaves a picture of itself where no kernel is running, as on GitHub."""

    def _still(self) -> Picture | None:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        from IPython.display import display

        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        data: dict[str, Any] = {"application/vnd.jupyter.widget-view+json": view}
        data["text/plain"], about = f"<{type(self).__name__}: run this cell to use it>", {}
        if still := self._still():
            data["image/png"], about["image/png"] = still._repr_png_()
        display(data, metadata=about, raw=True)


class Steps(Pictured):
    def __init__(self, frames: Sequence[Any]) -> None:
        self._frames, last = frames, len(frames) - 1
        self.slider = widgets.IntSlider(last, 0, last, description="step")
        self._image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.slider.observe(self._show, "value")
        self._show(None)
        super().__init__([self.slider, self._image])

    def _still(self) -> Picture:
        frame = self._frames[self.slider.value]
        return frame if isinstance(frame, Picture) else picture(frame)

    def _show(self, _: Any) -> None:
        self._image.value, about = self._still()._repr_png_()
        self._image.width = about["width"]


def steps(frames: Game | Sequence[Any]) -> Steps:
    """A slider through a game, or through a list of states or pictures."""
    frames = frames.states if isinstance(frames, Game) else list(frames)
    if not frames:
        raise ValueError("there is nothing to step through")
    return Steps(frames)


LISTED: dict[str, Any] = {
    "minimax": search.minimax,
    "alphabeta": search.alphabeta,
    "deepening": search.deepen,
    "mcts": mcts.descend,
}


def source(*names: str) -> Any:
    """The library's real source for these algorithms, highlighted."""
    if not set(names) <= set(LISTED):
        raise ValueError(f"the algorithms that can be listed are {', '.join(LISTED)}")
    return Code("\n\n".join(inspect.getsource(LISTED[name]) for name in names), language="python")
