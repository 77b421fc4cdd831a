"""Scores as a heat map shows them: a short label and a shade for each move."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ttt.core.minimax import is_certain
from ttt.core.state import Move, State
from ttt.formats.moves import SearchValue, Square, is_pair
from ttt.games.moves import drawn_squares, move_names, unshared
from ttt.games.survey import drawn_marks
from ttt.views.style import HEAT


class Heat(NamedTuple):
    label: str
    shade: int  # its place in `style.HEAT`


class HeatMap(NamedTuple):
    on_squares: dict[Square, Heat]
    in_words: list[str]  # the scores of moves that have no square to themselves


def heat(scores: Mapping[Move, float]) -> dict[Move, Heat]:
    """Certain results take the two ends of the shades, and guesses are spread over the rest."""
    guesses = [score for score in scores.values() if not is_certain(score)]
    low, high = _range_of_shades(guesses)
    best_shade = len(HEAT) - 1
    kept_at_each_end = 1 if len(guesses) < len(scores) else 0
    heats = {}
    for move, score in scores.items():
        if is_certain(score):
            label = repr(SearchValue(score)).replace(" in", "")
            heats[move] = Heat(label, best_shade if score > 0 else 0)
        else:
            share = (score - low) / (high - low) if high > low else 0.5
            shade = kept_at_each_end + round(share * (best_shade - 2 * kept_at_each_end))
            heats[move] = Heat(_label(score + 0.0), shade)
    return heats


def _are_shares(scores: Collection[float]) -> bool:
    return min(scores, default=-1) >= 0 and math.isclose(sum(scores), 1, abs_tol=1e-6)


def _range_of_shades(scores: Collection[float]) -> tuple[float, float]:
    """The scores that get the worst shade and the best. Scores that hardly differ get neither."""
    low, high = min(scores, default=0), max(scores, default=0)
    if _are_shares(scores):
        return (0, high) if high > 1.2 * low else (0, 2 * high)
    size = max(abs(low), abs(high))
    narrowest = 0.5 if size <= 1 else 0.2 * size
    padding = max(0, narrowest - (high - low)) / 2
    return low - padding, high + padding


def _label(score: float) -> str:
    if abs(score) >= 1e7:
        return f"{score:.0e}"
    if abs(score) >= 1e4:
        return f"{score / 1000:.0f}k"
    if abs(score) >= 100 or score != score or score == round(score):
        return f"{score:.0f}"
    return f"{score:.1f}" if abs(score) >= 10 else f"{score:.2f}"


def heat_map(state: State, scores: Mapping[Move, float]) -> HeatMap:
    """Put each score on its move's squares. A (row, col) that is no move stands for itself."""
    if not scores:
        return HeatMap({}, [])
    marks = drawn_marks(state)
    of_move = drawn_squares(state)
    squares: dict[Move, list[Square]] = {}
    for move in scores:
        if move in of_move:
            squares[move] = of_move[move]
        elif marks is not None and is_pair(move):
            on_board = 0 <= move[0] < marks.shape[0] and 0 <= move[1] < marks.shape[1]
            squares[move] = [move] if on_board else []
        else:
            squares[move] = []

    own = unshared(squares)
    on_squares: dict[Square, Heat] = {}
    in_words = []
    for (move, each), name in zip(heat(scores).items(), move_names(state, scores)):
        on_squares |= dict.fromkeys(own[move], each)
        if not own[move]:
            in_words.append(f"{name}: {each.label}")
    return HeatMap(on_squares, in_words)
