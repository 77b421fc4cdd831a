"""The built-in games, and what the rest of the library may ask of any game."""

# To import a game is to register it, and the menu lists them in this order.
from ttt.games.tictactoe import TicTacToe  # isort: skip
from ttt.games.isolation import Isolation
from ttt.games.othello.game import Othello

__all__ = ["Isolation", "Othello", "TicTacToe"]
