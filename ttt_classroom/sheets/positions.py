"""Positions from random games, for the checks to ask about, and facts about them."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ttt.core.game_loop import random_game
from ttt.core.state import Move, State
from ttt.formats.moves import listed
from ttt.games.base import BitboardGame
from ttt_classroom.checker.describing import PlainBoard

BoardGame = TypeVar("BoardGame", bound=BitboardGame)


class Watched:
    """A built-in game with this mixed in may take notes, which are no part of its position."""

    _is_watched = True

    def _extras(self) -> dict[str, object]:
        return {}


def random_game_states(start: BoardGame, rng: Random) -> list[BoardGame]:
    """Every state of one random game."""
    return [start, *(cast(BoardGame, after) for _, after in random_game(start, rng))]


def random_positions(
    start: BoardGame, rng: Random, count: int, most_empty: int = 400
) -> list[BoardGame]:
    """Unfinished positions from random games, those with the fewest empty squares first."""
    found: list[BoardGame] = []
    while len(found) < count:
        unfinished = random_game_states(start, rng)[:-1]
        late_enough = [state for state in unfinished if state.empty_count <= most_empty]
        found += rng.sample(late_enough, min(len(late_enough), 2))
    return sorted(found, key=lambda state: state.empty_count)


def board_of(state: BoardGame) -> PlainBoard:
    return PlainBoard(tuple(row) for row in state.board.tolist())


def numpy_rng(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(32))


def one_move_on(state: State, *rest: object) -> list[tuple[object, ...]]:
    """The calls from which a recursive answer works this one out."""
    return [(state.play(move), *rest) for move in state.moves()]


def any_of(moves: Iterable[Move]) -> str:
    return listed(moves).replace(" and ", " or ")


def true_value(state: State) -> int:
    """Plain minimax, for the player to move. The library's solver does not run inside a check."""
    if state.over:
        return state.utility(state.player)
    return max(-true_value(state.play(move)) for move in state.moves())


def symmetries(board: ArrayLike) -> list[bytes]:
    """A board's four turns, and then their mirror images: as bytes, which can go in a set."""
    cells = np.asarray(board)
    turns = [np.rot90(cells, quarters) for quarters in range(4)]
    mirror_images = [turn.T for turn in turns]
    return [image.tobytes() for image in turns + mirror_images]
