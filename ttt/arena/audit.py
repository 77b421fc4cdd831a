"""An agent against the truth, in every position that a small game can reach."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ttt.agents.base import Agent, best_moves, has_scores
from ttt.arena.simulate import advance, require_agent
from ttt.games.grid import compiles
from ttt.games.records import Game
from ttt.games.state import Move, State, options, require_state
from ttt.progress import progress

MOST_POSITIONS = 200_000


@dataclass(frozen=True, repr=False)
class Audit:
    positions: int  # how many are unfinished
    mistakes: dict[State, list[Move]]  # the agent's choices that give away a better result
    game: Game | None  # a shortest game that punishes one of them, if the agent can be led to one
    side: int | None  # the agent's side in that game

    @property
    def blunders(self) -> list[State]:
        """The states in which the agent gives away a better result, nearest the start first."""
        return list(self.mistakes)

    def __repr__(self) -> str:
        return f"<{len(self.mistakes):,} blunders in {self.positions:,} positions>"

    def _repr_html_(self) -> str:
        from ttt.views.tables import audit_html

        return audit_html(self)


def audit(state: State, agent: Agent) -> Audit:
    """Compare the agent's move with perfect play in every position reachable from `state`.

    Where the agent has `scores`, each of its tied best moves counts as one that it may choose.
    """
    require_state(state)
    require_agent(agent)
    tree, values = _remembered_truth(state) if compiles(state) else _truth(state)
    choices, mistakes = {}, {}
    unfinished = [at for at in tree if not at.over]
    with progress(len(unfinished), "positions") as bar:
        for at in unfinished:
            if has_scores(agent):
                choices[at] = best_moves(agent.scores(at))  # type: ignore[attr-defined]
            else:
                choices[at] = [advance(at, agent(at), agent)[1]]
            if wrong := [move for move in choices[at] if -values[tree[at][move]] < values[at]]:
                mistakes[at] = wrong
            bar.update()
    return Audit(len(unfinished), mistakes, *_punishment(state, tree, choices, mistakes, values))


def _truth(start: State) -> tuple[dict[State, dict[Move, State]], dict[State, int]]:
    """Each position's children, and its value for the player to move."""
    tree, values = _reachable(start), dict[State, int]()
    try:  # children before their parents
        order = list(TopologicalSorter({at: tree[at].values() for at in tree}).static_order())
    except CycleError:
        raise ValueError("this game can go round in circles, so it cannot be audited") from None
    for at in order:
        replies = (-values[child] for child in tree[at].values())
        values[at] = at.utility(at.player) if at.over else max(replies)
    return tree, values


_remembered_truth = lru_cache(maxsize=1)(_truth)  # for rules that nobody is still editing


def _reachable(start: State) -> dict[State, dict[Move, State]]:
    """Each position's children, breadth first."""
    tree: dict[State, dict[Move, State]] = {}
    seen, waiting = {start: start}, deque([start])
    while waiting:
        at = waiting.popleft()
        tree[at] = children = {}
        for move in () if at.over else options(at):
            child = at.play(move)
            if child not in seen:
                waiting.append(child)
            children[move] = seen.setdefault(child, child)
        if len(seen) > MOST_POSITIONS:
            raise ValueError(
                f"an audit visits every position, and more than {MOST_POSITIONS:,} can be reached "
                "from this one; start from later in the game"
            )
    return tree


def _punishment(
    start: State, tree: Any, choices: Any, mistakes: Any, values: Any
) -> tuple[Game | None, int | None]:
    """A shortest game in which the agent blunders and loses; failing that, blunders and draws."""
    fallback: tuple[Game | None, int | None] = None, None
    # The opponent may try anything to provoke a blunder, and plays perfectly once there is one.
    waiting = deque((start, side, False, tuple[Move, ...]()) for side in (1, 2) if mistakes)
    seen = set()
    while waiting:
        at, side, erred, moves = waiting.popleft()
        if at.over and erred and at.utility(side) < 0:
            return Game(start, moves), side
        if at.over and erred and fallback[0] is None:
            fallback = Game(start, moves), side
        for move, child in tree[at].items():
            if at.player == side:
                allowed, now_erred = move in choices[at], erred or move in mistakes.get(at, ())
            else:
                allowed, now_erred = not erred or -values[child] == values[at], erred
            if allowed and (child, side, now_erred) not in seen:
                seen.add((child, side, now_erred))
                waiting.append((child, side, now_erred, (*moves, move)))
    return fallback
