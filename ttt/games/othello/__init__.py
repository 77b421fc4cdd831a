"""Othello on 4×4, 6×6 and 8×8. X is black and moves first. Read `rules.py` first."""

from ttt.games.othello.declaration import DECLARATION
from ttt.games.othello.state import Othello

__all__ = ["DECLARATION", "Othello"]
