"""The page that shows a class its tournament. It is one file, and needs no network."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files
from typing import NamedTuple

from ttt.arena.ratings import elo_ratings
from ttt.arena.referee import Fixture
from ttt.arena.results import Standing, Tournament
from ttt.core.state import O, State, X, opponent
from ttt.games.registry import declaration_of
from ttt.games.replaying import replay
from ttt.games.survey import drawn_marks
from ttt.games.wording import side_name, status
from ttt_classroom.tournament.forfeits import counted
from ttt_classroom.tournament.journal import Played

MOST_IN_CROSS_TABLE = 40
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Standings</title><style>{style}</style>
<h1>Standings</h1><p>{terms}</p>{left_out}
<table class="standings"><thead><tr><th>rank<th>name<th>score<th colspan="2">95% interval<th>rating
<th>won<th>drawn<th>lost<th>forfeited</thead>{rows}</table>
<p>A draw counts half. Where two intervals overlap much, the order of those two may be luck.
Ratings average 1500, and a lead of 200 points means a score of about 76%.</p>
{cross_table}<h2>Each agent</h2>{agents}
<script type="module">{script}</script></html>
"""


class _Sample(NamedTuple):
    """A game whose moves were kept."""

    fixture: Fixture
    played: Played
    number: int

    def points_of(self, name: str) -> float:
        points = self.played.outcomes[self.number].points
        return points if name == self.fixture.names[0] else 1 - points


def standings_page(
    result: Tournament,
    matches: Sequence[tuple[Fixture, Played]],
    left_out: Mapping[str, str],
    notes: Mapping[str, list[str]],
) -> str:
    example, rows = matches[0][0], result._standings()
    ratings = elo_ratings(result.scores, example.games)
    samples: dict[str, list[_Sample]] = {row.name: [] for row in rows}
    for fixture, played in matches:
        for number, moves in enumerate(played.move_lists):
            for name in fixture.names if moves else ():
                samples[name].append(_Sample(fixture, played, number))

    web = files(__package__) / "web"
    return PAGE.format(
        style=(web / "standings.css").read_text(encoding="utf-8"),
        script=(web / "standings.js").read_text(encoding="utf-8"),
        terms=escape(
            f"{type(example.start).__name__}, {example.games} games for each pair, from paired "
            f"openings of {example.opening} random plies, at {example.seconds:g} s a move."
        ),
        left_out=_section("h2", "Left out", (f"{n}: {why}" for n, why in sorted(left_out.items()))),
        rows="".join(_row(place, row, ratings[row.name]) for place, row in enumerate(rows)),
        cross_table=_cross_table(result) if len(rows) <= MOST_IN_CROSS_TABLE else "",
        agents="".join(
            _agent(place, row, result, notes.get(row.name, []), samples[row.name])
            for place, row in enumerate(rows)
        ),
    )


def _section(tag: str, heading: str, lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}" for line in lines)
    return f"<{tag}>{heading}</{tag}><ul>{items}</ul>" if items else ""


def _row(place: int, row: Standing, rating: float) -> str:
    bar = f'<i style="left: {row.low:.1%}; right: {1 - row.high:.1%}"></i>'
    bar += f'<b style="left: {row.score:.1%}"></b>'
    return (
        f'<tr><td>{row.rank}<th><a href="#agent-{place}">{escape(row.name)}</a>'
        f"<td>{row.score:.1%}<td>{100 * row.low:.1f} to {100 * row.high:.1f}"
        f'<td><div class="interval">{bar}</div><td>{rating:.0f}'
        f"<td>{row.wins}<td>{row.draws}<td>{row.losses}<td>{row.forfeits or ''}"
    )


def _cross_table(result: Tournament) -> str:
    names = list(result.scores)
    html = "<tr><th>" + "".join(f"<td>{number}" for number in range(1, len(names) + 1))
    for number, name in enumerate(names, start=1):
        html += f"<tr><th>{number}. {escape(name)}"
        for other in names:
            score = None if other == name else result.matches[name, other].score
            html += (
                "<td>" if score is None else f'<td style="--score: {score:.2f}">{100 * score:.0f}'
            )
    heading = "<h2>Each row's score against each column, in %</h2>"
    return f'{heading}<div class="wide"><table class="cross">{html}</table></div>'


def _agent(
    place: int, row: Standing, result: Tournament, notes: list[str], samples: list[_Sample]
) -> str:
    name = row.name
    forfeits = counted(
        (result.matches[name, other] for other in result.scores if other != name), name
    )

    games = ""
    for title, sample in _highlights(name, samples, result.scores):
        with suppress(ValueError):  # a game of one's own may name two moves alike
            games += _game(title, sample)
    return (
        f'<section id="agent-{place}"><h3>{row.rank}. {escape(name)}</h3>'
        + _section("h4", "What went wrong before the matches", notes)
        + _section("h4", "Forfeits", (f"{count} × {why}" for why, count in forfeits.most_common()))
        + f'<div class="games">{games}</div></section>'
    )


def _highlights(
    name: str, samples: list[_Sample], scores: Mapping[str, float]
) -> list[tuple[str, _Sample]]:
    """A game with each result, if there is one, and then others against the strongest agents."""
    rest = sorted(samples, key=lambda each: -sum(scores[agent] for agent in each.fixture.names))
    chosen = []
    for points, title, place in (1, "Best win", 0), (0.5, "Best draw", 0), (0, "Worst loss", -1):
        fitting = [sample for sample in rest if sample.points_of(name) == points]
        if fitting:
            chosen.append((title, fitting[place]))
            rest.remove(fitting[place])
    return [*chosen, *(("Another game", sample) for sample in rest)][:3]


def _game(title: str, sample: _Sample) -> str:
    fixture, number = sample.fixture, sample.number
    states = replay(fixture.start, sample.played.move_lists[number]).states
    side = fixture.first_agents_side(number)
    names = dict(zip([side, opponent(side)], fixture.names))
    sides = ", and ".join(f"{names[each]} is {side_name(fixture.start, each)}" for each in (X, O))
    frames = [[status(state), _board_text(state)] for state in states]
    points, _, reason = sample.played.outcomes[number]
    if reason:
        frames[-1][0] = f"{fixture.names[points == 1]} forfeited: it {reason}"
    has_board = drawn_marks(fixture.start) is not None
    pieces = declaration_of(fixture.start).look.pieces if has_board else "text"
    return (
        f'<figure class="{pieces}" data-frames="{escape(json.dumps(frames))}">'
        f"<figcaption><b>{title}.</b> {escape(sides)}.</figcaption></figure>"
    )


def _board_text(state: State) -> str:
    """A digit for each square, with a space between the rows. Failing that, the game's own text."""
    marks = drawn_marks(state)
    return (
        str(state) if marks is None else " ".join("".join(map(str, row)) for row in marks.tolist())
    )
