"""Scores as a heat map shows them: a short label and a shade for each move."""

from collections.abc import Mapping

from ttt.agents.search import WIN, Value
from ttt.games.state import Move
from ttt.views.style import HEAT


def heat(scores: Mapping[Move, float]) -> dict[Move, tuple[str, int]]:
    """For each move, its label and its place in `HEAT`. Certain results take the two ends."""
    guesses = [score for score in scores.values() if abs(score) <= WIN]
    low, high, last = min(guesses, default=0), max(guesses, default=0), len(HEAT) - 1
    margin = int(len(guesses) < len(scores))
    cells = {}
    for move, score in scores.items():
        if abs(score) > WIN:
            cells[move] = repr(Value(score)).replace(" in", ""), last if score > 0 else 0
        else:
            share = (score - low) / (high - low) if high > low else 0.5
            cells[move] = _label(score + 0.0), margin + round(share * (last - 2 * margin))
    return cells


def _label(score: float) -> str:
    if abs(score) >= 1e7:
        return f"{score:.0e}"
    if abs(score) >= 1e4:
        return f"{score / 1000:.0f}k"
    decimals = 0 if score == round(score) or abs(score) >= 100 else 1 if abs(score) >= 10 else 2
    return f"{score:.{decimals}f}"
