"""Othello on 4×4, 6×6 and 8×8. Read `rules.py` first; `game.py` has the class."""
