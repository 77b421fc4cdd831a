"""An agent against the truth, in every position that a small game can reach."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ttt.agents.base import accepted_move, best_moves, has_scores, require_agent
from ttt.core.state import Agent, Move, O, State, X
from ttt.core.validation import choices
from ttt.games.base import is_built_in
from ttt.games.declaration import explaining_unhashable, require_game, require_no_secrets
from ttt.games.records import Game
from ttt.progress import progress

MOST_POSITIONS = 200_000

MovesByState = dict[State, list[Move]]


@dataclass(frozen=True, repr=False)
class Audit:
    positions: int  # how many are unfinished
    mistakes: MovesByState  # the agent's choices that give away a better result
    game: Game | None  # a shortest game that punishes one of them, if the agent can be led to one
    side: int | None  # the agent's side in that game

    @property
    def blunders(self) -> list[State]:
        """The states in which the agent gives away a better result, nearest the start first."""
        return list(self.mistakes)

    def __repr__(self) -> str:
        return f"<{len(self.mistakes):,} blunders in {self.positions:,} positions>"


def audit(state: State, agent: Agent) -> Audit:
    """Compare the agent's move with perfect play in every position reachable from `state`.

    Where the agent has `scores`, each of its tied best moves counts as one that it may choose.
    """
    require_game(state)
    require_no_secrets(state)
    require_agent(agent)
    truth = _remembered_truth(state) if is_built_in(state) else Truth(state)
    unfinished = [position for position in truth.children if not position.over]
    chosen: MovesByState = {}
    mistakes: MovesByState = {}
    with progress(len(unfinished), "positions") as bar:
        for position in unfinished:
            if has_scores(agent):
                chosen[position] = best_moves(agent.scores(position))
            else:
                chosen[position] = [accepted_move(position, agent(position), agent)]
            wrong = [move for move in chosen[position] if not truth.is_best(position, move)]
            if wrong:
                mistakes[position] = wrong
            bar.update()

    line = _punishment(state, truth, chosen, mistakes) if mistakes else None
    if line is None:
        return Audit(len(unfinished), mistakes, None, None)
    return Audit(len(unfinished), mistakes, Game(state, line.moves), line.side)


class Truth:
    """Every position that can be reached, with its children and its value for X."""

    def __init__(self, start: State) -> None:
        with explaining_unhashable():
            self.children = _reachable(start)
        self.values: dict[State, int] = {}
        needs = {state: children.values() for state, children in self.children.items()}
        try:
            children_first = list(TopologicalSorter(needs).static_order())
        except CycleError:
            raise ValueError(
                f"{type(start).__name__} can repeat a position and go round in circles, "
                "so it cannot be audited"
            ) from None
        for state in children_first:
            if state.over:
                self.values[state] = state.utility(X)
            else:
                choose = max if state.player == X else min
                self.values[state] = choose(self.values[child] for child in needs[state])

    def is_best(self, state: State, move: Move) -> bool:
        return self.values[self.children[state][move]] == self.values[state]


_remembered_truth = lru_cache(maxsize=1)(Truth)  # for rules that nobody is still editing


def _reachable(start: State) -> dict[State, dict[Move, State]]:
    """Each position's children, breadth first."""
    tree: dict[State, dict[Move, State]] = {}
    seen = {start: start}  # so that equal positions are one object
    waiting = deque([start])
    while waiting:
        state = waiting.popleft()
        tree[state] = {}
        for move in [] if state.over else choices(state):
            child = state.play(move)
            if child not in seen:
                waiting.append(child)
            tree[state][move] = seen.setdefault(child, child)
        if len(seen) > MOST_POSITIONS:
            raise ValueError(
                f"an audit visits every position, and more than {MOST_POSITIONS:,} can be reached "
                "from this one; start from later in the game"
            )
    return tree


class _Line(NamedTuple):
    """The start of a game against the agent."""

    state: State
    side: int  # the agent's
    has_blundered: bool
    moves: tuple[Move, ...]


def _punishment(
    start: State, truth: Truth, chosen: MovesByState, mistakes: MovesByState
) -> _Line | None:
    """A shortest game in which the agent blunders and loses; failing that, blunders and draws.

    The opponent may try anything to provoke a blunder, and plays perfectly once there is one.
    """
    not_lost = None
    waiting = deque(_Line(start, side, False, ()) for side in (X, O))
    seen = set()
    while waiting:
        line = waiting.popleft()
        state, side = line.state, line.side
        if state.over and line.has_blundered:
            if state.utility(side) < 0:
                return line
            not_lost = not_lost or line
        for move, child in truth.children[state].items():
            has_blundered = line.has_blundered
            if state.player == side:
                may_be_played = move in chosen[state]
                has_blundered |= move in mistakes.get(state, ())
            else:
                may_be_played = not has_blundered or truth.is_best(state, move)
            if may_be_played and (child, side, has_blundered) not in seen:
                seen.add((child, side, has_blundered))
                waiting.append(_Line(child, side, has_blundered, (*line.moves, move)))
    return not_lost
