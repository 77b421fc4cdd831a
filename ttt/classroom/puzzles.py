"""Positions for the checks (made-up game trees, and moments from games), and facts about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Self

import numpy as np

from ttt.core.state import DRAW, Move, O, State, X
from ttt.formats.boards import MARKS
from ttt.formats.moves import square_name


@dataclass(eq=False, repr=False)
class Spot:
    """A node of a game tree. Several parents may share one: that is a transposition."""

    children: dict[Move, "Spot"] = field(default_factory=dict)
    result: int = 0  # if it has no children: +1, 0 or -1 for the player who moves at the root
    guess: float = 0.0  # the heuristic's value for that player

    def walk(self, depth: float) -> Iterator["Spot"]:
        yield self
        for child in self.children.values() if depth else ():
            yield from child.walk(depth - 1)


def fork(children: Sequence[Spot], guess: float = 0.0) -> Spot:
    return Spot({(0, index): child for index, child in enumerate(children)}, guess=guess)


def grow(
    dice: Random, depth: int, pool: int = 0, ends: float = 0.15, wide: Sequence[int] = (2, 2, 3)
) -> Spot:
    """A random tree. With a `pool`, each level has that many nodes, which its parents share."""
    levels: dict[int, list[Spot]] = {}

    def make(level: int) -> Spot:
        peers = levels.setdefault(level, [])
        if pool and len(peers) >= pool:
            return dice.choice(peers)
        guess = dice.randint(-9, 9) / 10
        if level == depth or (level and dice.random() < ends):
            peers.append(Spot(result=dice.randint(-1, 1), guess=guess))
        else:
            peers.append(fork([make(level + 1) for _ in range(dice.choice(wide))], guess))
        return peers[-1]

    return make(0)


@dataclass(eq=False, repr=False)
class Log:
    """What one call of a student's function looked at. No cache carries over to another call."""

    root: int  # who moves first
    depth: float = float("inf")  # how much of the tree to draw
    scale: float = 1.0  # of the heuristic
    played: list[Spot] = field(default_factory=list)
    guessed: list[Spot] = field(default_factory=list)


@dataclass(frozen=True, repr=False)
class Puzzle(State):
    """A made-up game, played on a tree of spots."""

    spot: Spot
    player: int
    log: Log

    @property
    def winner(self) -> int | None:
        if self.spot.children:
            return None
        return {1: self.log.root, 0: DRAW, -1: 3 - self.log.root}[self.spot.result]

    def moves(self) -> list[Move]:
        return list(self.spot.children)

    def play(self, move: Move) -> Self:
        if move not in self.moves():
            raise ValueError(f"{move!r} is not a legal move here; those are {self.moves()}")
        self.log.played.append(self.spot.children[move])
        return type(self)(self.spot.children[move], 3 - self.player, self.log)

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Puzzle({id(self.log)}, {id(self.spot)}, {self.player})"

    def __str__(self) -> str:
        lines = [f"a made-up game, with {MARKS[self.player]} to move:"]
        if self.over:
            return "a made-up game that is already over"
        labels: dict[Spot, int] = {}

        def draw(spot: Spot, player: int, depth: float, indent: str) -> None:
            for index, (move, child) in enumerate(spot.children.items(), 1):
                last, known = index == len(spot.children), child in labels
                if not child.children:
                    winner = Puzzle(child, player, self.log).winner
                    note = f"{MARKS[winner]} wins" if winner else "draw"
                elif depth == 1:
                    note = f"heuristic {self.log.scale * child.guess:+g} for {MARKS[self.log.root]}"
                elif child in shared:
                    number = labels.setdefault(child, len(labels) + 1)
                    note = f"position {number}" + " again" * known
                else:
                    note = ""
                branch = (
                    f"{indent}{'└' if last else '├'}─ {MARKS[player]} plays {square_name(move)}"
                )
                lines.append(f"{branch}: {note}" if note else branch)
                if depth > 1 and not known and len(lines) < 60:
                    draw(child, 3 - player, depth - 1, indent + ("   " if last else "│  "))

        parents, waiting = dict[Spot, int](), [self.spot]
        for spot in waiting:
            for child in spot.children.values():
                parents[child] = parents.get(child, 0) + 1
                waiting += [child] * (parents[child] == 1)
        shared = {spot for spot, count in parents.items() if count > 1}
        draw(self.spot, self.player, self.log.depth, "")
        return "\n".join(lines)


def puzzle(spot: Spot, dice: Random, depth: float = float("inf")) -> Puzzle:
    """That tree as a game, with either player to move."""
    player = dice.choice([X, O])
    return Puzzle(spot, player, Log(player, depth))


def true_value(state: State) -> int:
    """Plain minimax, for the player to move. The library's solver does not run inside a check."""
    if state.over:
        return state.utility(state.player)
    return max(-true_value(state.play(move)) for move in state.moves())


def views(board: Any) -> list[bytes]:
    """A board's four turns, and then their mirror images."""
    turns = [np.rot90(board, quarter) for quarter in range(4)]
    return [view.tobytes() for view in turns + [turn.T for turn in turns]]


def random_line(state: Any, dice: Random) -> list[Any]:
    """Every state of one random game."""
    states = [state]
    while not states[-1].over:
        states.append(states[-1].play(dice.choice(states[-1].moves())))
    return states


def positions(start: Any, dice: Random, count: int, most_room: int = 400) -> list[Any]:
    """Unfinished positions from random games, those with the fewest free squares first."""
    found: list[Any] = []
    while len(found) < count:
        late = [s for s in random_line(start, dice)[:-1] if s.empty_count <= most_room]
        found += dice.sample(late, min(len(late), 2))
    return sorted(found, key=lambda state: state.empty_count)
