"""What a match and a tournament come to."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ttt import files
from ttt.arena.referee import Fixture, Outcome
from ttt.games.records import Game
from ttt.games.state import State
from ttt.intervals import paired, written


@dataclass(frozen=True)
class Forfeit:
    game: int
    agent: str
    reason: str


@dataclass(frozen=True, repr=False)
class Match:
    """A match from the side of the first agent named. A draw counts half."""

    names: tuple[str, str]
    start: State
    _outcomes: tuple[Outcome, ...]

    @cached_property
    def points(self) -> Any:
        """1, 0.5 or 0 for each game. Games 2n and 2n + 1 share an opening."""
        return np.array([outcome.points for outcome in self._outcomes])

    @property
    def wins(self) -> int:
        return int((self.points == 1).sum())

    @property
    def draws(self) -> int:
        return int((self.points == 0.5).sum())

    @property
    def losses(self) -> int:
        return int((self.points == 0).sum())

    @property
    def score(self) -> float:
        return float(self.points.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the score."""
        return paired(self.points)

    @property
    def games(self) -> list[Game]:
        """Each game as far as it got. One whose process had to be ended has no moves."""
        return [Game(self.start, outcome.moves) for outcome in self._outcomes]

    @property
    def forfeits(self) -> list[Forfeit]:
        return [
            Forfeit(number, self.names[int(points)], reason)
            for number, (points, _, reason) in enumerate(self._outcomes)
            if reason
        ]

    def _reversed(self) -> "Match":
        outcomes = tuple(each._replace(points=1 - each.points) for each in self._outcomes)
        return Match((self.names[1], self.names[0]), self.start, outcomes)

    def __repr__(self) -> str:
        forfeits = f", {len(self.forfeits)} forfeited" if self.forfeits else ""
        return (
            f"<{self.names[0]} against {self.names[1]}: {self.wins} won, {self.draws} drawn, "
            f"{self.losses} lost{forfeits}; score {written(self.score, *self.interval)}>"
        )

    def _repr_html_(self) -> str:
        from ttt.views.tables import match_html

        return match_html(self)


class Tournament:
    """A round robin. `matches[a, b]` is from a's side, whichever order the names come in."""

    def __init__(self, played: Iterable[tuple[Fixture, Sequence[Outcome]]]) -> None:
        self.matches: dict[tuple[str, str], Match] = {}
        for fixture, outcomes in sorted(played, key=lambda pair: pair[0].names):
            match = Match(fixture.names, fixture.start, tuple(outcomes))
            self.matches |= {side.names: side for side in (match, match._reversed())}
        points: dict[str, list[Any]] = {}
        for (name, _), match in self.matches.items():
            points.setdefault(name, []).append(match.points)
        pooled = {name: np.concatenate(parts) for name, parts in points.items()}
        self._points = dict(sorted(pooled.items(), key=lambda item: (-item[1].mean(), item[0])))
        self.scores = {name: float(each.mean()) for name, each in self._points.items()}
        self.intervals = {name: paired(each) for name, each in self._points.items()}

    def _standings(self) -> list[dict[str, Any]]:
        rows, scores = [], list(self.scores.values())
        for name, points in self._points.items():
            mine = [self.matches[name, other] for other in self.scores if other != name]
            rows.append(
                {
                    "rank": scores.index(self.scores[name]) + 1,
                    "name": name,
                    "score": self.scores[name],
                    "low": self.intervals[name][0],
                    "high": self.intervals[name][1],
                    "wins": int((points == 1).sum()),
                    "draws": int((points == 0.5).sum()),
                    "losses": int((points == 0).sum()),
                    "forfeits": sum(f.agent == name for match in mine for f in match.forfeits),
                }
            )
        return rows

    def to_csv(self, path: files.FilePath) -> None:
        """The standings, best first, in UTF-8 with the mark that Excel needs to show accents."""
        rows = self._standings()
        writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
        writer.writeheader()
        for row in rows:
            # A spreadsheet would run a name that starts like a formula.
            formula = row["name"].lstrip().startswith(("=", "+", "-", "@"))
            shares = {key: round(row[key], 6) for key in ("score", "low", "high")}
            writer.writerow(row | shares | {"name": "'" * formula + row["name"]})
        files.write(path, text.getvalue().encode("utf-8-sig", "replace"))

    def plot(self, title: str | None = None) -> Any:
        """Each agent's score, with its interval as an error bar."""
        from ttt.views.plots import error_bars

        spreads = {name: (score, *self.intervals[name]) for name, score in self.scores.items()}
        return error_bars(spreads, title)

    def __repr__(self) -> str:
        return "\n".join(
            f"{row['rank']}. {row['name']}: {written(row['score'], row['low'], row['high'])}"
            for row in self._standings()
        )

    def _repr_html_(self) -> str:
        from ttt.views.tables import tournament_html

        return tournament_html(self)
