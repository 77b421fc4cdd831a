"""Playing a game: on a board in the notebook, or in a terminal."""

from typing import TYPE_CHECKING

from ttt.core.state import Agent, State
from ttt.games.tictactoe import TicTacToe
from ttt.imports import late_import
from ttt.playing.session import GameSession

if TYPE_CHECKING:
    from ttt.playing.board import Board


def play(state: State | None = None, x: Agent | None = None, o: Agent | None = None) -> "Board":
    """A board to play on. None is a person. With no arguments at all, it comes with a menu.

    `board.state` is the position, `board.game` is the game so far, and `board.move("b2")` does what
    a click does.
    """
    if state is None and x is None and o is None:
        return late_import("ttt.playing.board").MenuBoard()
    session = GameSession(TicTacToe() if state is None else state, x, o)
    return late_import("ttt.playing.board").Board(session)
