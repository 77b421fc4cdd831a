"""What a match and a tournament come to."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt import files
from ttt.arena.referee import Fixture, Outcome, sides_in_turn
from ttt.core.intervals import agresti_coull, paired
from ttt.core.state import O, State, X
from ttt.formats.moves import as_spreadsheet_text, with_interval
from ttt.games.records import Game, Games
from ttt.games.survey import side_name
from ttt.imports import late_import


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
    _is_reversed: bool = False  # was it played with the names the other way round?

    @cached_property
    def points(self) -> NDArray[np.float64]:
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

    @cached_property
    def games(self) -> Games:
        """Each game as far as it got. One whose process had to be ended has no moves."""
        games = []
        for number, (points, moves, reason) in enumerate(self._outcomes):
            first = sides_in_turn(self.start)[(number + self._is_reversed) % 2]
            tags = {side_name(self.start, side): self.names[side != first] for side in (X, O)}
            tags |= {"Forfeit": f"{self.names[int(points)]} {reason}"} if reason else {}
            games.append(Game(self.start, moves, tags))
        return Games.of(self.start, games)

    @property
    def forfeits(self) -> list[Forfeit]:
        return [
            Forfeit(number, self.names[int(points)], reason)
            for number, (points, _, reason) in enumerate(self._outcomes)
            if reason
        ]

    def _reversed(self) -> "Match":
        outcomes = tuple(each._replace(points=1 - each.points) for each in self._outcomes)
        return Match((self.names[1], self.names[0]), self.start, outcomes, not self._is_reversed)

    def __repr__(self) -> str:
        forfeits = f", {len(self.forfeits)} forfeited" if self.forfeits else ""
        return (
            f"<{self.names[0]} against {self.names[1]}: {self.wins} won, {self.draws} drawn, "
            f"{self.losses} lost{forfeits}; score {with_interval(self.score, *self.interval)}>"
        )


class Standing(NamedTuple):
    """One row of a tournament's table."""

    rank: int
    name: str
    score: float
    low: float
    high: float
    wins: int
    draws: int
    losses: int
    forfeits: int


class Tournament:
    """A round robin. `matches[a, b]` is from a's side, whichever order the names come in."""

    def __init__(self, played: Iterable[tuple[Fixture, Sequence[Outcome]]]) -> None:
        self.matches: dict[tuple[str, str], Match] = {}
        by_agent: dict[str, list[Match]] = {}
        for fixture, outcomes in sorted(played, key=lambda pair: pair[0].names):
            match = Match(fixture.names, fixture.start, tuple(outcomes))
            for side in match, match._reversed():
                self.matches[side.names] = side
                by_agent.setdefault(side.names[0], []).append(side)

        points = {name: [match.points for match in own] for name, own in by_agent.items()}
        scores = {name: float(np.mean(points[name])) for name in sorted(points)}
        self.scores = dict(sorted(scores.items(), key=lambda item: -item[1]))
        self.intervals = {name: round_robin_interval(points[name]) for name in self.scores}
        self._standings = [
            Standing(
                list(self.scores.values()).index(score) + 1,
                name,
                score,
                *self.intervals[name],
                wins=sum(match.wins for match in by_agent[name]),
                draws=sum(match.draws for match in by_agent[name]),
                losses=sum(match.losses for match in by_agent[name]),
                forfeits=sum(each.agent == name for m in by_agent[name] for each in m.forfeits),
            )
            for name, score in self.scores.items()
        ]

    def to_csv(self, path: files.FilePath) -> None:
        """The standings, best first, in UTF-8 with the mark that Excel needs to show accents."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(Standing._fields)
        for row in self._standings:
            name = as_spreadsheet_text(row.name)
            score, low, high = (round(share, 6) for share in (row.score, row.low, row.high))
            writer.writerow(row._replace(name=name, score=score, low=low, high=high))
        files.write(path, text.getvalue().encode("utf-8-sig", "replace"))

    def plot(self, title: str | None = None) -> object:
        """Draw each agent's score, with its interval as an error bar."""
        scores = {name: (score, *self.intervals[name]) for name, score in self.scores.items()}
        return late_import("ttt.views.plots").error_bars(scores, title)

    def __repr__(self) -> str:
        lines = []
        for row in self._standings:
            score = with_interval(row.score, row.low, row.high)
            forfeits = f", {row.forfeits} forfeited" if row.forfeits else ""
            lines.append(f"{row.rank}. {row.name}: {score}{forfeits}")
        return "\n".join(lines)


def round_robin_interval(matches: Sequence[NDArray[np.float64]]) -> tuple[float, float]:
    """Give a 95% interval for an agent's score, from its points in each game of each match.

    To beat the weak and lose to the strong is no luck, and would happen again. So only the spread
    of results *within* each match counts, and we move each match's mean to the overall one.
    """
    pairs = np.reshape(matches, (len(matches), -1, 2)).mean(axis=2)  # a row for each opponent
    if 1 in pairs.shape:  # with one pair in a match, that spread cannot be seen
        return agresti_coull(pairs.ravel())
    # Results lie a little nearer to their own match's mean than to its true one.
    luck = (pairs - pairs.mean(axis=1, keepdims=True)) / math.sqrt(1 - 1 / pairs.shape[1])
    return agresti_coull((pairs.mean() + luck).ravel())


AVERAGE_RATING = 1500


def elo_ratings(scores: Mapping[str, float], games: int) -> dict[str, float]:
    """The ratings that predict each agent's score, in a round robin of `games` games a pair.

    Each pair is given one more game, drawn, so that an agent that wins every game has a rating.
    """
    opponents = len(scores) - 1
    wins = opponents * (np.array(list(scores.values())) * games + 0.5) / (games + 1)
    strengths = np.ones(len(scores))
    for _ in range(500):  # Zermelo's method: a beats b with chance a / (a + b)
        meetings = 1 / np.add.outer(strengths, strengths)
        np.fill_diagonal(meetings, 0)
        strengths = wins / meetings.sum(axis=1)
    ratings = 400 * np.log10(strengths)
    return dict(zip(scores, (ratings - ratings.mean() + AVERAGE_RATING).tolist()))
