"""Spotting wrong cuts in an Othello search whose heuristic the check does not know.

To reject a move, a search must find a reply after which every one of its own moves falls short. So
it must have tried them all. That is true whatever the values are, and so it can be watched for.
"""

from typing import ClassVar, Self

from ttt.core.state import Move
from ttt.games.othello.game import Othello
from ttt_classroom.sheets.positions import Watched

Path = tuple[Move, ...]  # the moves since the watching began

DEEPEST = 12  # an agent that goes further is playing games out, and rejects moves by their average


class WatchedOthello(Watched, Othello):
    """It notes which moves are played in each position. Make one with `watch`."""

    played: ClassVar[dict[Path, dict[Move, None]]]  # the inner dict is a set that keeps its order
    path: Path = ()

    def play(self, move: Move) -> Self:
        after = super().play(move)
        after.path = (*self.path, after.last_move)
        self.played.setdefault(self.path, {})[after.last_move] = None
        return after

    def __deepcopy__(self, memo: object) -> Self:
        return self


def watch(state: Othello) -> WatchedOthello:
    class Fresh(WatchedOthello):
        played = {}

    return object.__new__(Fresh)._set_up(state.grid, state.bitboard, state.player)


def rejected_too_soon(
    start: Othello, played: dict[Path, dict[Move, None]], choice: Move
) -> list[Move]:
    """The moves that it gave up although, after every reply, it had broken off its list of moves.

    An agent that tries only the likeliest moves does that on purpose, and gets an empty list.
    """
    own_turns = {
        path: start.play(path[0]).play(path[1]).moves() for path in played if len(path) == 2
    }
    tried = {path: list(played[path]) for path in own_turns}
    widest = max((len(tried[path]) for path in tried if tried[path] == own_turns[path]), default=0)
    if widest < 5 or max(map(len, played)) > DEEPEST:
        return []

    def is_broken_off(path: Path) -> bool:
        if path not in tried:
            return False
        count = len(tried[path])
        return count < min(widest, len(own_turns[path])) and tried[path] == own_turns[path][:count]

    return [
        move
        for move in start.moves()
        if move != choice
        and (move,) in played
        and all(is_broken_off((move, reply)) for reply in played[(move,)])
    ]
