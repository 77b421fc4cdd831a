"""How states and results show themselves as the last line of a cell, and tables of any values.

They know nothing of pictures or HTML. This file gives each class the method that a notebook calls.
The pages are in `reports.html`, which escapes every value, so a name stays a name.
"""

import base64
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from numbers import Integral, Real
from typing import Any, Protocol, TypeVar, runtime_checkable

from ttt.arena.audits import Audit
from ttt.arena.results import Match, Tournament
from ttt.arena.review import Mistake, Review
from ttt.core.intervals import interval
from ttt.core.state import DRAW, Move, O, State, X
from ttt.formats.moves import with_interval
from ttt.games.moves import drawn_squares, move_name
from ttt.games.records import UNFINISHED, Game, Games
from ttt.games.survey import drawn_marks, side_name
from ttt.imports import late_import
from ttt.learning.checkpoints import History
from ttt.views.heat import Heat
from ttt.views.pictures import Picture, Png, film, gallery, labelled, picture
from ttt.views.style import HEAT

RowName = TypeVar("RowName", bound=Hashable)
ColumnName = TypeVar("ColumnName", bound=Hashable)


@runtime_checkable
class Scored(Protocol):
    """Such as a match."""

    @property
    def score(self) -> float: ...

    @property
    def interval(self) -> tuple[float, float]: ...


def table(rows: Mapping[RowName, Mapping[ColumnName, object]], *, corner: str = "") -> "TextTable":
    """A table from {row: {column: value}}. A match, or (share, low, high), shows its interval."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    body = [[_cell(name), *(_cell(row.get(c, "")) for c in columns)] for name, row in rows.items()]
    return TextTable([[corner, *map(_cell, columns)], *body])


def _cell(value: object) -> str:
    if isinstance(value, Scored):
        return with_interval(value.score, *value.interval)
    if isinstance(value, tuple) and len(value) == 3 and all(isinstance(n, Real) for n in value):
        if 0 <= value[1] < value[2] <= 1 and 0 <= value[0] <= 1:
            return with_interval(*value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    if isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < 1e300:
        return f"{float(value):,.0f}" if abs(float(value)) >= 1000 else f"{float(value):.4g}"
    return str(value)


@cache
def macros() -> Any:
    jinja2 = late_import("jinja2")
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("ttt.views", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(with_interval=_cell, image=image_html)
    return pages.get_template("reports.html").module


@dataclass(repr=False)
class TextTable:
    rows: list[list[str]]  # the first has the headings

    def _repr_html_(self) -> str:
        return str(macros().table(self.rows))

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in self.rows)


def image_html(drawing: Picture, description: str) -> str:
    data, about = drawing._repr_png_()
    source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return f'<img src="{source}" width="{about["width"]}" alt="{escape(description)}">'


def shows(kind: type, method: str) -> Callable[[Callable[[Any], object]], None]:
    return lambda function: setattr(kind, method, function)


@shows(State, "_repr_png_")
def _state(state: State) -> Png | None:
    return None if drawn_marks(state) is None else picture(state)._repr_png_()


@shows(Game, "_repr_png_")
def _game(game: Game) -> Png | None:
    drawn = film(game)
    return None if drawn is None else drawn._repr_png_()


@shows(History, "_repr_png_")
def _history(history: History) -> Png:
    # A run that was carried on may have had other opponents before, so each has its own points.
    series: dict[str, dict[float, list[float]]] = {}
    for point in history:
        for name, score in point["scores"].items():
            series.setdefault(name, {})[point["games"]] = score
    labels = "Score against fixed opponents as it trains", series, "games of self-play", "score"
    plot = late_import("ttt.views.plots").plot
    return plot(*labels, reference={"even": 0.5}, percent=True)._repr_png_()


RESULTS = {"X wins": X, "O wins": O, "draw": DRAW, "unfinished": UNFINISHED}


@shows(Games, "_repr_html_")
def _games(games: Games) -> str:
    rows = {}
    for name, winner in RESULTS.items():
        ended_so = games.winners == winner
        if ended_so.any() or (winner != UNFINISHED and len(games)):
            rows[name] = {
                "games": ended_so.sum(),
                "share (95% interval)": (ended_so.mean(), *interval(ended_so)),
                "mean length": f"{games.lengths[ended_so].mean():.2f}" if ended_so.any() else "",
            }
    return table(rows)._repr_html_()


@shows(Match, "_repr_html_")
def _match(match: Match) -> str:
    row = {
        "against": match.names[1],
        "won": match.wins,
        "drawn": match.draws,
        "lost": match.losses,
        "score (95% interval)": match,
    }
    return table({match.names[0]: row})._repr_html_() + _forfeits_html([match])


@shows(Tournament, "_repr_html_")
def _tournament(result: Tournament) -> str:
    each_once = [match for (a, b), match in result.matches.items() if a < b]
    return str(macros().tournament(result)) + _forfeits_html(each_once)


def _forfeits_html(matches: Iterable[Match], most: int = 10) -> str:
    """Each distinct reason, with the games in which it was given."""
    games: dict[tuple[str, str, str], list[int]] = {}
    for match in matches:
        for forfeit in match.forfeits:
            other = match.names[1] if match.names[0] == forfeit.agent else match.names[0]
            games.setdefault((forfeit.agent, other, forfeit.reason), []).append(forfeit.game)
    rows = [[*key, ", ".join(map(str, numbers))] for key, numbers in sorted(games.items())]
    if not rows:
        return ""
    if len(rows) > most:
        rows[most:] = [["…", "", f"and {len(rows) - most} more", ""]]
    return TextTable([["forfeited by", "against", "reason", "games"], *rows])._repr_html_()


@shows(Audit, "_repr_html_")
def _audit(report: Audit) -> str:
    game, side = report.game, report.side
    if game is None or side is None:
        return str(macros().audit(report))

    ply = next(
        ply
        for ply, (state, move) in enumerate(zip(game.states, game.moves))
        if state.player == side and move in report.mistakes.get(state, ())
    )
    blunder = f"move {ply + 1} ({move_name(game.states[ply], game.moves[ply])})"
    ending = "draws a game that it could have won" if game.winner == DRAW else "loses"
    story = f"Playing {side_name(game.start, side)}, it errs at {blunder} and {ending}: {game}"
    return str(macros().audit(report, story, film(game)))


MOST_PICTURED = 8  # of a review's mistakes. The rest are listed in words


@shows(Review, "_repr_html_")
def _review(report: Review) -> str:
    pictures = [_mistake_picture(report, mistake) for mistake in report.mistakes[:MOST_PICTURED]]
    return str(
        macros().review(report, late_import("ttt.views.plots").review_graph(report), pictures)
    )


def _mistake_picture(report: Review, mistake: Mistake) -> Picture:
    line = report.line_of(mistake)
    state = line.start
    squares = drawn_squares(state)

    def labels(move: Move, heat: Heat) -> dict[tuple[int, int], Heat]:
        return dict.fromkeys(squares.get(move, []), heat)

    played, better = Heat("played", 0), Heat("better", len(HEAT) - 1)
    marked = labels(mistake.played, played) | labels(mistake.best, better)
    before = labelled(state, marked, [f"Before move {mistake.ply + 1}"])
    after = picture(line.states[-1], title="After the answer" if mistake.line else "After it")
    return gallery([before, after])
