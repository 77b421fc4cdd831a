"""What lessons show things with."""

from collections.abc import Iterable
from typing import Any

from ttt.core.state import State
from ttt.games.records import Game
from ttt.imports import late_import
from ttt.progress import with_progress
from ttt.views import reports  # noqa: F401 (it gives states and results their looks)
from ttt.views.lessons import claim, source
from ttt.views.pictures import Picture, gallery, picture
from ttt.views.plots import blank_axes, error_bars, finished, plot
from ttt.views.tables import table
from ttt.views.trees import Node, search_steps, tree, visit_tree

__all__ = [
    "Node", "blank_axes", "claim", "error_bars", "finished", "gallery", "picture", "plot",
    "search_steps", "source", "steps", "table", "tree", "visit_tree", "with_progress",
]  # fmt: skip


def steps(frames: Game | Iterable[State | Picture], from_start: bool = False) -> Any:
    """Put a slider through a game, or states or pictures. By default it opens on the last."""
    listed = list(frames.states if isinstance(frames, Game) else frames)
    if not listed:
        raise ValueError("there is nothing to step through")
    return late_import("ttt.views.widgets").Steps(listed, from_start)
