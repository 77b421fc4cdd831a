"""A game tree as textbooks draw it: with numbers and shapes, and no boards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ttt.views import style
from ttt.views.pictures import Picture
from ttt.views.plots import blank_axes, finished

BACKING = {"facecolor": style.PAPER, "linewidth": 0, "pad": 1}  # so that no line crosses a word
MARKERS = {"max": ("^", 1050), "min": ("v", 1050), "chance": ("o", 600), "leaf": ("s", 480)}
FILLS = {
    "plain": style.SQUARE,
    "current": style.LINE,
    "chosen": style.HEAT[-2],
    "faded": style.PAPER,
}


@dataclass(eq=False)
class Node:
    label: object = ""  # inside it
    children: Sequence["Node"] = ()
    shape: Literal["max", "min", "chance", "leaf"] = "leaf"
    look: Literal["plain", "current", "chosen", "faded"] = "plain"
    edge: object = ""  # on the line that leads to it
    note: object = ""  # beside it or, if it has no children, under it


def tree(root: Node, title: str = "") -> Picture:
    """Leaves are spread evenly, and each parent stands above the middle of its children."""
    places: dict[Node, tuple[float, int]] = {}
    leaves: list[Node] = []

    def place(node: Node, level: int) -> float:
        below = [place(child, level + 1) for child in node.children]
        if not below:
            leaves.append(node)
        places[node] = (below[0] + below[-1]) / 2 if below else len(leaves), -level
        return places[node][0]

    place(root, 0)
    depth = -min(y for _, y in places.values())
    axes = blank_axes(title, height=1.2 + 0.85 * depth, diagram=True)
    axes.set(xlim=(0.3, len(leaves) + 0.7), ylim=(-depth - 0.6, 0.4))
    for node, (x, y) in places.items():
        for child in node.children:
            child_x, child_y = places[child]
            colour = {"faded": style.RULE, "chosen": style.BLUE}.get(child.look, style.FAINT)
            width = 2.5 if child.look == "chosen" else 1
            axes.plot(
                [x, child_x], [y, child_y], color=colour, linewidth=width, marker="", zorder=1
            )
            middle = 0.45 * x + 0.55 * child_x, 0.45 * y + 0.55 * child_y
            axes.annotate(str(child.edge), middle, ha="center", va="center", size=9, bbox=BACKING)

        ink = style.BLOCKED if node.look == "faded" else style.INK
        marker, size = MARKERS[node.shape]
        axes.scatter(x, y, size, FILLS[node.look], marker=marker, edgecolors=ink, zorder=2)
        lift = {"max": -6, "min": 5}.get(node.shape, -1)  # to the wide end of a triangle
        words = {"textcoords": "offset points", "color": ink}
        axes.annotate(str(node.label), (x, y), (0, lift), ha="center", va="center", **words)  # type: ignore[arg-type]
        offset, ha, va = (
            ((20, 0), "left", "center") if node.children else ((0, -19), "center", "top")
        )
        axes.annotate(str(node.note), (x, y), offset, ha=ha, va=va, size=9, bbox=BACKING, **words)  # type: ignore[arg-type]
    return finished(axes)
