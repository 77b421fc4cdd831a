"""Tic-tac-toe on any board from 3×3 to 19×19: k marks in a row win or, in reverse play, lose."""

from ttt.games.tictactoe.declaration import DECLARATION
from ttt.games.tictactoe.state import TicTacToe

__all__ = ["DECLARATION", "TicTacToe"]
