"""Isolation: two knights, every square that they visit blocked, and the first one stuck loses."""

from ttt.games.isolation.declaration import DECLARATION
from ttt.games.isolation.state import Isolation

__all__ = ["DECLARATION", "Isolation"]
