"""The page that shows a class its tournament."""

import math
from collections.abc import Mapping
from html import escape

from ttt.arena.referee import Fixture
from ttt.arena.results import Tournament
from ttt.views.reports import image_html, tournament_html
from ttt.views.tables import Table

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Standings</title>
<style>
body {{ font: 15px system-ui, sans-serif; margin: 2em; color-scheme: light dark; }}
table {{ border-collapse: collapse; margin: 1em 0 2em; }} img {{ max-width: 100%; }}
th, td {{ padding: 0.3em 0.8em; text-align: left; border-bottom: 1px solid #8885; }}
</style>
<h1>Standings</h1><p>{terms}</p>{plot}
<h2>Each row's score against each column, and forfeits</h2>{tables}{problems}</html>
"""


def standings_page(result: Tournament, fixture: Fixture, problems: Mapping[str, str]) -> str:
    terms = (
        f"{type(fixture.start).__name__}, {fixture.games} games for each pair, from paired "
        f"openings of {fixture.opening} random plies, at {fixture.seconds:g} s a move. "
        "A draw counts half. "
        "Where two intervals overlap much, the order of those two agents may be luck."
    )
    left_out = Table([["file", "reason"], *map(list, sorted(problems.items()))])._repr_html_()
    return PAGE.format(
        terms=escape(terms),
        plot=image_html(result.plot("Scores"), "Each agent's score and interval, as in the table"),
        tables=tournament_html(result, most_forfeits=math.inf),
        problems=f"<h2>Left out</h2>{left_out}" if problems else "",
    )
