"""Scores as a heat map shows them: a short label and a shade for each move."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ttt.core.minimax import GUESS_LIMIT, is_certain
from ttt.core.state import Move, State
from ttt.formats.moves import Discs, SearchValue, Square, is_pair
from ttt.games.moves import drawn_squares, move_names, unshared
from ttt.games.survey import drawn_marks
from ttt.views.style import HEAT


class Heat(NamedTuple):
    label: str
    shade: int  # its place in `style.HEAT`
    is_a_note: bool = False  # words in a frame, such as a review puts on a move, and no score


class HeatMap(NamedTuple):
    on_squares: dict[Square, Heat]
    in_words: list[str]  # the scores of moves that have no square to themselves


NEUTRAL = len(HEAT) // 2


def heat(scores: Mapping[Move, float]) -> dict[Move, Heat]:
    """Shade bluer above a neutral score, and more orange below. Sure results are the darkest."""
    if all(isinstance(words, str) for words in scores.values()):
        return {move: Heat(str(words), len(HEAT) - 1, True) for move, words in scores.items()}
    guesses = [float(score) for score in scores.values() if abs(float(score)) <= GUESS_LIMIT]
    origin, span = _scale(guesses or [0])
    steps = NEUTRAL - any(map(is_certain, scores.values()))

    def shade(score: float) -> int:
        if is_certain(score):
            return len(HEAT) - 1 if score > 0 else 0
        return NEUTRAL + (0 if math.isnan(score) else round(steps * (score - origin) / span))

    return {move: Heat(_label(score), shade(float(score))) for move, score in scores.items()}


def _scale(scores: Collection[float]) -> tuple[float, float]:
    """Give the neutral score, and how far from it the darkest shade is.

    It is 0 or, for shares and for large scores all of one sign, the score nearest to 0. Scores that
    hardly differ get the same shade.
    """
    low, high = min(scores), max(scores)
    size = max(-low, high)
    are_shares = low >= 0 and math.isclose(sum(scores), 1, abs_tol=1e-6)
    if size <= 1 and not are_shares:
        return 0, max(size, 0.25)
    origin = max(low, min(0, high))
    return origin, max(high - origin, origin - low, 0.2 * size)


def _label(score: float) -> str:
    if isinstance(score, Discs):
        return repr(score)
    score = float(score) + 0.0
    if not math.isfinite(score):
        return "?" if math.isnan(score) else "∞" if score > 0 else "-∞"
    if is_certain(score):
        return repr(SearchValue(score)).replace(" in", "")
    if abs(score) >= 1e4:
        return f"{score:.0e}" if abs(score) >= 1e7 else f"{score / 1000:.0f}k"
    decimals = 0 if abs(score) >= 100 or score == round(score) else 1 if abs(score) >= 10 else 2
    return f"{score:.{decimals}f}"


def heat_map(state: State, scores: Mapping[Move, float]) -> HeatMap:
    """Put each score on its move's squares. A (row, col) that is no move stands for itself."""
    if not isinstance(scores, Mapping):
        raise TypeError(f"scores must be like {{move: number}}, not {scores!r:.60}")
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
    legal = list(state.moves())
    names = dict(zip(legal, move_names(state, legal)))
    for move, each in heat(scores).items():
        on_squares |= dict.fromkeys(own[move], each)
        if not own[move]:
            in_words.append(f"{names.get(move, move)}: {each.label}")
    return HeatMap(on_squares, in_words)
