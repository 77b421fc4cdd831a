"""How a position becomes a network's input.

| encoding | inputs |
|---|---|
| `digits` | for each square: 0 empty, 1 the mark of the player who started, 2 the other mark |
| `one-hot` | for each square, three inputs, of which the one for that digit is 1 |
| `planes` | the mover's squares as 0 or 1, then the opponent's; in Othello, each one's moves too |

Naming marks by who started means that one network plays whether X or O goes first.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ttt import kernels
from ttt.games.grid import Grid, GridState
from ttt.games.othello import Othello
from ttt.games.tictactoe import TicTacToe


def widths(game: Any) -> dict[str, int]:
    """The encodings that suit a game, and how many inputs each has."""
    if not isinstance(game, TicTacToe | Othello):
        raise ValueError(f"networks play TicTacToe and Othello, not {type(game).__name__}")
    n = game.size**2
    if isinstance(game, Othello):
        return {"planes": 4 * n}
    return {"digits": n, "one-hot": 3 * n, "planes": 2 * n}


def mover_started(state: GridState[Any]) -> bool:
    """In tic-tac-toe: did the player to move make the game's first move?"""
    own, opp = state._sets()
    return own.bit_count() == opp.bit_count()


def unpack(raw: Any, on: Grid) -> Any:
    """Sets of squares, as little-endian bytes along the last axis, to a 0 or 1 for each square."""
    bits = np.unpackbits(raw, axis=-1, bitorder="little")[..., : on.size * on.width]
    rows = bits.reshape(*bits.shape[:-1], on.size, on.width)[..., : on.size]
    return rows.reshape(*bits.shape[:-1], -1)


def encode(states: Sequence[GridState[Any]], encoding: str) -> Any:
    """One row of inputs for each state."""
    on = states[0]._grid
    length = (on.size * on.width + 7) // 8
    raw = b"".join(bits.to_bytes(length, "little") for s in states for bits in s._position.planes())
    planes = unpack(np.frombuffer(raw, np.uint8).reshape(len(states), -1, length), on)
    if encoding == "planes":
        return planes.reshape(len(states), -1).astype(np.float32)
    own, opp = planes[:, 0], planes[:, 1]
    started = np.array([[mover_started(state)] for state in states])
    digits = np.where(started, own + 2 * opp, opp + 2 * own)
    if encoding == "digits":
        return digits.astype(np.float32)
    return np.eye(3, dtype=np.float32)[digits].reshape(len(states), -1)


def by_bit(weights: Any, biases: Any, encoding: str, on: Grid) -> tuple[Any, Any]:
    """A first layer rewritten for the kernels, with a row for each bit of each plane's words."""
    if encoding == "digits":
        planes = np.stack([weights, 2 * weights])
    elif encoding == "one-hot":
        empty = weights[0::3]
        planes = np.stack([weights[1::3] - empty, weights[2::3] - empty])
        biases = biases + empty.sum(axis=0)
    else:
        planes = weights.reshape(-1, on.size**2, len(biases))
    bits = 64 * kernels.load("machine").words(on.area)
    rows = np.zeros((len(planes), bits, len(biases)), np.float32)
    rows[:, list(on.square.values())] = planes
    return rows.reshape(-1, len(biases)), biases
