"""The page that shows a class its tournament. It is one file, and needs no network."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import jinja2

from ttt.arena.referee import Fixture
from ttt.arena.results import Tournament, elo_ratings
from ttt.core.state import O, State, X, opponent
from ttt.games.reading import replay
from ttt.games.survey import drawn_marks, pieces_of, side_name, status
from ttt.views.pictures import macros
from ttt_classroom.tournament.forfeits import counted
from ttt_classroom.tournament.journal import Played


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
    example = matches[0][0]
    samples: dict[str, list[_Sample]] = {name: [] for name in result.scores}
    for fixture, played in matches:
        for number, moves in enumerate(played.move_lists):
            for name in fixture.names if moves else ():
                samples[name].append(_Sample(fixture, played, number))

    games: dict[str, list[dict[str, object]]] = {name: [] for name in samples}
    for name in samples:
        for title, sample in _highlights(name, samples[name], result.scores):
            with suppress(ValueError):  # a game of one's own may name two moves alike
                games[name].append(_game(title, sample))

    def forfeits(name: str) -> list[str]:
        own = (result.matches[name, other] for other in result.scores if other != name)
        return [f"{count} × {why}" for why, count in counted(own, name).most_common()]

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(str(__package__), "web"), autoescape=True
    )
    return pages.get_template("standings.html").render(
        game_name=type(example.start).__name__,
        terms=example,
        left_out=[f"{name}: {why}" for name, why in sorted(left_out.items())],
        tables=macros("reports.html").tournament(result, elo_ratings(result.scores, example.games)),
        rows=result._standings,
        notes=notes,
        forfeits=forfeits,
        games=games,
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


def _game(title: str, sample: _Sample) -> dict[str, object]:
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
    pieces = pieces_of(fixture.start) if has_board else "text"
    return {"title": title, "sides": sides, "pieces": pieces, "frames": json.dumps(frames)}


def _board_text(state: State) -> str:
    """A digit for each square, with a space between the rows. Failing that, the game's own text."""
    marks = drawn_marks(state)
    return (
        str(state) if marks is None else " ".join("".join(map(str, row)) for row in marks.tolist())
    )
