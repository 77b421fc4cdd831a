"""Widgets that leave a picture of themselves behind, and a slider through pictures.

A widget lives only as long as its kernel. When a saved notebook is reopened, Jupyter shows an
error in its place. So each is shown as two outputs: the widget, and then a still picture. The live
widget carries a style that hides the picture. The picture carries one that hides the output before
it, unless that holds a live widget.
"""

import uuid
from collections.abc import Sequence

import ipywidgets as widgets
from IPython.display import display

from ttt.core.state import State
from ttt.views.pictures import Picture, picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
HIDE_A_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .ttt-still):not(:has(.ttt-live))"
    " { display: none !important; }</style>"
)


class Still:
    """The picture that stands in for one widget."""

    def __init__(self) -> None:
        self._id = f"ttt-still-{uuid.uuid4().hex[:12]}"
        self._is_shown = False

    @property
    def hiding_style(self) -> str:
        """CSS for the live widget to carry."""
        return f".{self._id}, .jp-OutputArea-child:has(.{self._id}) {{ display: none !important; }}"

    def show_with(self, widget: widgets.Widget, still: Picture) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        self._send(still, update=False)
        self._is_shown = True

    def update(self, still: Picture) -> None:
        if self._is_shown:
            self._send(still, update=True)

    def _send(self, still: Picture, update: bool) -> None:
        html = f'<div class="ttt-still {self._id}">{HIDE_A_DEAD_WIDGET}{still._repr_html_()}</div>'
        data: dict[str, object] = {
            "text/html": html,
            "image/svg+xml": still.svg,
            "text/plain": repr(still),
        }
        metadata = {}
        if png := still._repr_png_():
            data["image/png"], metadata["image/png"] = png
        display(data, metadata=metadata, raw=True, display_id=self._id, update=update)


class Steps(widgets.VBox):
    def __init__(self, frames: Sequence[State | Picture], from_start: bool) -> None:
        self._frames, last = frames, len(frames) - 1
        self._still = Still()
        self.slider = widgets.IntSlider(0 if from_start else last, 0, last, description="step")
        self._image = widgets.HTML()
        self.slider.observe(lambda change: self._show(), "value")
        self._show()
        style = widgets.HTML(
            f"<style>{self._still.hiding_style}</style>", layout={"display": "none"}
        )
        super().__init__([self.slider, self._image, style])
        self.add_class("ttt-live")

    def _picture(self, step: int) -> Picture:
        frame = self._frames[step]
        return frame if isinstance(frame, Picture) else picture(frame)

    def _show(self) -> None:
        shown = self._picture(self.slider.value)
        self._image.value = shown._repr_html_()
        self._still.update(shown)

    def _ipython_display_(self) -> None:
        self._still.show_with(self, self._picture(self.slider.value))
