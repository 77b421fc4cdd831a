"""What the built-in agents share: they score every move, and choose at random among the best."""

import dataclasses
import math
import random
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ttt import clock
from ttt.games.grid import compiles
from ttt.games.othello import Othello
from ttt.games.state import Move, State, options, require_state
from ttt.heuristics import Heuristic

Agent = Callable[[Any], Move]

TIE = 1e-12  # scores this close differ only by rounding

# While an exercise is checked, this holds the reason why the library may not search.
refusal: ContextVar[str | None] = ContextVar("refusal", default=None)


def best_moves(scores: Mapping[Move, float]) -> list[Move]:
    """All the moves that share the top score."""
    top = max(scores.values())
    floor = top - TIE * (1 + abs(top)) if math.isfinite(top) else top
    return [move for move, score in scores.items() if score >= floor]


def require_turn(state: State, searches: bool = True) -> None:
    """Refuse a position in which there is no move to choose."""
    if not (built_in := compiles(state)):
        require_state(state)
    if searches and (reason := refusal.get()):
        raise RuntimeError(reason)
    if state.over:
        raise ValueError("the game is over, so there is no move to choose")
    if not built_in:
        options(state)


def require_heuristic(heuristic: Any) -> None:
    if heuristic is not None and (not callable(heuristic) or has_scores(heuristic)):
        raise TypeError(
            "heuristic must be a function of (state, player), such as ttt.heuristics.mobility "
            f"or network.value, not {heuristic!r}"
        )


def judge_for(heuristic: Heuristic, state: State) -> Any:
    """The heuristic in the form that kernels take, or None if the search must run in Python."""
    # Ask the type: functools.wraps copies attributes onto a wrapper that may compute otherwise.
    make = getattr(type(heuristic), "_judge", None)
    judge = make(heuristic, state) if make and compiles(state) else None
    if make and judge is None:
        heuristic(state, state.player)  # it objects now if it is for another game
    return judge


def has_scores(agent: Any) -> bool:
    return callable(getattr(agent, "scores", None))


def name_of(agent: Any) -> str:
    return str(getattr(agent, "__name__", None) or repr(agent))


def deadline_in(seconds: float | None) -> float:
    """When to stop thinking, a little early so that the answer is back in time."""
    limit = math.inf if seconds is None else float(seconds)
    return clock.now() + limit - min(limit / 10, 0.01)


def new_seed() -> int:
    """A seed for a kernel, drawn so that `random.seed` fixes compiled code too."""
    return random.getrandbits(62)


class Scorer:
    """An agent that gives each move a score, from the mover's side."""

    def scores(self, state: Any) -> dict[Move, float]:
        raise NotImplementedError

    def __call__(self, state: State) -> Move:
        return random.choice(best_moves(self.scores(state)))

    def __repr__(self) -> str:
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        given = [(f.name, v) for f in fields if (v := getattr(self, f.name)) != f.default]
        return f"{type(self).__name__}({', '.join(f'{k}={name_of(v)}' for k, v in given)})"


@dataclass(frozen=True)
class Search:
    """What a search found: its move, that move's value, the nodes visited and the plies seen."""

    move: Move
    value: float
    nodes: int
    depth: int


@dataclass(frozen=True, repr=False)
class Random(Scorer):
    """Any legal move, each as likely as the next."""

    def scores(self, state: State) -> dict[Move, float]:
        require_turn(state, searches=False)
        return dict.fromkeys(state.moves(), 0.0)

    def __call__(self, state: State) -> Move:
        moves = state.moves() if isinstance(state, State) else None
        return random.choice(moves) if moves else super().__call__(state)


@dataclass(frozen=True, repr=False)
class Greedy(Scorer):
    """Othello: the move that leaves the mover with the most discs."""

    def scores(self, state: Othello) -> dict[Move, float]:
        require_turn(state)
        if not isinstance(state, Othello):
            raise ValueError(f"Greedy plays Othello, not {type(state).__name__}")
        return {move: state.play(move).discs(state.player) for move in state.moves()}
