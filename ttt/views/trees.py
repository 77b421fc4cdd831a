"""Search trees as pictures: what alpha-beta explores and skips, and what tree search visits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ttt.games.state import State, has_board, move_name
from ttt.views import style
from ttt.views.pictures import SCALE, Picture, font, squares

MOST_NODES = 300


@dataclass(eq=False)
class Branch:
    """A node to draw. `weight` is its edge's thickness, and 0 fades it out."""

    state: State
    move: str = ""
    label: str = ""
    weight: float = 1.0
    children: list["Branch"] = field(default_factory=list)


def draw_tree(root: Branch, description: str, current: Branch | None = None) -> Picture:
    """Leaves are spread evenly, and each parent stands above the middle of its children."""
    places: dict[Branch, tuple[float, int]] = {}
    leaves = 0

    def place(node: Branch, level: int) -> float:
        nonlocal leaves
        below = [place(child, level + 1) for child in node.children]
        leaves += not below
        places[node] = (below[0] + below[-1]) / 2 if below else leaves - 0.5, level
        return places[node][0]

    place(root, 0)
    column, small = SCALE * max(34, min(90, 880 // leaves)), font(11 * SCALE)
    span = max(np.shape(getattr(root.state, "board", ()))) if has_board(root.state) else 0
    cell = max(3, min(column - 6 * SCALE, 54 * SCALE) // span) if span else 0
    lines = 1 + max(node.label.count("\n") for node in places)
    side, text = cell * span, 14 * SCALE * lines + 4 * SCALE
    row = side + text + 34 * SCALE
    levels = 1 + max(level for _, level in places.values())
    image = Image.new("RGB", (leaves * column + 20 * SCALE, levels * row - 14 * SCALE), style.PAPER)
    draw = ImageDraw.Draw(image)
    at = {n: (x * column + 10 * SCALE, y * row + 14 * SCALE) for n, (x, y) in places.items()}
    for node, (x, y) in at.items():
        for child in node.children:
            colour = style.FAINT if child.weight else style.RULE
            ends = (x, y + side + text), (at[child][0], at[child][1] - 14 * SCALE)
            draw.line(ends, colour, max(1, round(child.weight * SCALE)))
    for node, (x, y) in at.items():
        ink = style.INK if node.weight else style.BLOCKED
        if node is current:
            reach = max(side, 24 * SCALE) / 2 + 3 * SCALE
            draw.rectangle((x - reach, y - 14 * SCALE, x + reach, y + side + text), style.LINE)
        if span:
            board = squares(node.state, cell)
            faded = Image.blend(board, Image.new("RGB", board.size, style.PAPER), 0.75)
            image.paste(board if node.weight else faded, (round(x - side / 2), round(y)))
        draw.text((x, y - 7 * SCALE), node.move, ink, small, "mm")
        draw.text((x, y + side + 3 * SCALE), node.label, ink, small, "ma", align="center")
    return Picture(image, description)


def _whole_tree(state: State) -> Branch:
    nodes = [root := Branch(state, weight=0)]
    for node in nodes:
        node.children = [
            Branch(node.state.play(m), move_name(m), weight=0) for m in node.state.moves()
        ]
        nodes += node.children
        if len(nodes) > MOST_NODES:
            raise ValueError(f"this tree has over {MOST_NODES} nodes; draw one nearer the end")
    return root


def search_steps(state: State, prune: bool = True) -> list[Picture]:
    """A picture for each step of a search to the end, in row order, valued for the root's mover."""
    root, frames = _whole_tree(state), []

    def search(node: Branch, alpha: float, beta: float) -> Iterator[Branch]:
        node.weight, mine = 1, node.state.player == state.player
        if node.state.over:
            values[node] = node.state.utility(state.player)
        else:
            node.label = "max" if mine else "min"
            yield node
        floor, top = alpha, beta
        for index, child in enumerate(node.children):
            if prune and floor >= top:
                for skipped in node.children[index:]:
                    skipped.label = "cut"
                break
            yield from search(child, floor, top)
            values[node] = (max if mine else min)(values.get(node, values[child]), values[child])
            floor, top = (
                (max(floor, values[node]), top) if mine else (floor, min(top, values[node]))
            )
        value = values[node]
        # Outside its window, a value is only a bound, unless no result lies beyond it.
        at_most, at_least = value <= alpha and value > -1, value >= beta and value < 1
        bounded = prune and not all(each.weight for each in _descendants(node))
        bound = "<= " * (bounded and at_most) + ">= " * (bounded and at_least)
        node.label = f"{bound}{value:+d}".replace("+0", "0")
        yield node

    values: dict[Branch, int] = {}
    for node in search(root, -math.inf, math.inf):
        frames.append(draw_tree(root, "a search tree", node))
    return frames


def _descendants(node: Branch) -> Iterator[Branch]:
    for child in node.children:
        yield child
        yield from _descendants(child)


def visit_tree(root: Any) -> Picture:
    """A tree search's visits and mean results, each for the player who made that move.

    It shows the root's nine most visited moves and, below the top three, their own top three.
    """

    def branch(node: Any, move: str, level: int, expand: bool) -> Branch:
        label = f"n={node.visits}" + (f"\n{node.total / node.visits:+.2f}" if level else "")
        ranked = sorted(node.children, key=lambda m: -node.children[m].visits)
        shown = ranked[: 3 if level else 9] if expand and level < 2 else []
        children = [
            branch(node.children[m], move_name(m), level + 1, m in ranked[:3])
            for m in node.state.moves()
            if m in shown
        ]
        return Branch(node.state, move, label, 0.5 + 6 * node.visits / root.visits, children)

    return draw_tree(branch(root, "", 0, True), "the tree's visits and values")
