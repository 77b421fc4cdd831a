"""Games that have been played: one as a `Game`, many as `Games`."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, overload

import numpy as np

from ttt.games.state import DRAW, MARKS, Move, O, State, X, has_board, move_name

UNFINISHED = -1  # stands in `Games.winners` for a record that stops before the end


@dataclass(frozen=True, repr=False)
class Game:
    """The moves played from `start`, passes included. `str(game)` is its move list."""

    start: State
    moves: tuple[Move, ...]
    tags: Mapping[str, str] = field(default_factory=dict, compare=False)  # as in a PGN file

    @cached_property
    def states(self) -> list[State]:
        """The start, and the state after each move."""
        return list(accumulate(self.moves, lambda state, m: state.play(m), initial=self.start))

    @property
    def winner(self) -> int | None:
        return self.states[-1].winner

    def __str__(self) -> str:
        return " ".join(map(move_name, self.moves))

    def __repr__(self) -> str:
        result = {None: "unfinished", DRAW: "drawn"}.get(self.winner)
        return f"<{self}: {result or f'won by {MARKS[self.winner or 0]}'}>"

    def _repr_png_(self) -> Any:
        from ttt.views.pictures import film

        return film(self.states)._repr_png_() if has_board(self.start) else None


class Games(Sequence[Game]):
    """Many games from one start. `winners` and `lengths` are arrays with one entry for each."""

    def __init__(self, start: Any, rows: Any, winners: Any, lengths: Any, tags: Any = None) -> None:
        """`rows` holds each game's moves: as tuples, or as an array of a built-in's squares."""
        self.start, self.winners, self.lengths = start, np.asarray(winners), np.asarray(lengths)
        self._rows, self._tags = rows, tags

    def __len__(self) -> int:
        return len(self.winners)

    @overload
    def __getitem__(self, index: int) -> Game: ...
    @overload
    def __getitem__(self, index: slice) -> "Games": ...
    def __getitem__(self, index: int | slice) -> "Game | Games":
        if isinstance(index, slice):
            parts = self._rows[index], self.winners[index], self.lengths[index]
            return Games(self.start, *parts, self._tags and self._tags[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no game {index} among {len(self):,}")
        moves = self._rows[index]
        if isinstance(moves, np.ndarray):
            squares = moves[: self.lengths[index]].tolist()
            moves = tuple(map(self.start._grid.move.__getitem__, squares))
        return Game(self.start, moves, self._tags[index] if self._tags else {})

    def __iter__(self) -> Iterator[Game]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        wins, losses, draws = (int((self.winners == side).sum()) for side in (X, O, DRAW))
        return f"<{len(self):,} games: X won {wins:,}, O won {losses:,}, {draws:,} drawn>"

    def _repr_html_(self) -> str:
        from ttt.views.tables import outcomes

        return outcomes(self.winners, self.lengths)._repr_html_()
