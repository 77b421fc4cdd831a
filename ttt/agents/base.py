"""What the built-in agents share: they score every move, and choose at random among the best."""

import dataclasses
import math
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeGuard

from ttt import clock
from ttt.core.minimax import never
from ttt.core.state import Move, State

TIE = 1e-12  # scores this close differ only by rounding


def best_moves(scores: Mapping[Move, float]) -> list[Move]:
    """All the moves that share the top score."""
    top = max(scores.values())
    floor = top - TIE * (1 + abs(top)) if math.isfinite(top) else top
    return [move for move, score in scores.items() if score >= floor]


class Scorer:
    """An agent that gives each move a score, from the mover's side."""

    def scores(self, state: State) -> dict[Move, float]:
        raise NotImplementedError

    def __call__(self, state: State) -> Move:
        return random.choice(best_moves(self.scores(state)))

    def __repr__(self) -> str:
        """The class, with those of its arguments that were given."""
        given = []
        for field in dataclasses.fields(self):  # type: ignore[arg-type]
            value = getattr(self, field.name)
            if value != field.default:
                given.append(f"{field.name}={name_of(value)}")
        return f"{type(self).__name__}({', '.join(given)})"


@dataclass(frozen=True)
class SearchResult:
    """What a search found: its move, that move's value, the nodes visited and the plies seen."""

    move: Move
    value: float
    nodes: int
    depth: int


class HasScores(Protocol):
    def scores(self, state: State) -> dict[Move, float]: ...


def has_scores(agent: object) -> TypeGuard[HasScores]:
    """A student's own agent may have them too."""
    return callable(getattr(agent, "scores", None))


def name_of(agent: object) -> str:
    return str(getattr(agent, "__name__", None) or repr(agent))


def deadline_in(seconds: float | None) -> float:
    """When to stop thinking: a little early, so that the answer is back in time."""
    if seconds is None:
        return math.inf
    return clock.now() + float(seconds) - min(float(seconds) / 10, 0.01)


def alarm_at(deadline: float) -> Callable[[], bool]:
    """A deadline as `ttt.core` takes it: a function that says whether time has run out."""
    return never if deadline == math.inf else lambda: clock.now() >= deadline


def new_seed() -> int:
    """A seed for a kernel, drawn so that `random.seed` fixes compiled code too."""
    return random.getrandbits(62)
