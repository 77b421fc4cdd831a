"""The results of experiments, as HTML."""

import base64
import math
from collections.abc import Iterable
from html import escape

from ttt.arena.audits import Audit
from ttt.arena.results import Match, Tournament
from ttt.core.display import Drawing, as_picture
from ttt.core.intervals import interval
from ttt.core.state import DRAW, O, X
from ttt.games.moves import move_name
from ttt.games.records import UNFINISHED, Games
from ttt.games.wording import side_name
from ttt.views.tables import Table, table

RESULTS = {"X wins": X, "O wins": O, "draw": DRAW, "unfinished": UNFINISHED}


def games_html(games: Games) -> str:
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


def match_html(match: Match) -> str:
    row = {
        "against": match.names[1],
        "won": match.wins,
        "drawn": match.draws,
        "lost": match.losses,
        "score (95% interval)": match,
    }
    return table({match.names[0]: row})._repr_html_() + _forfeits_html([match], most=10)


def tournament_html(result: Tournament, most_forfeits: float = 10) -> str:
    """The standings, and beside them the cross-table: each row's score against each column."""
    rows: dict[str, dict[str, object]] = {}
    for name, score in result.scores.items():
        rows[name] = {"score (95% interval)": (score, *result.intervals[name])}
        for other in result.scores:
            against = "–" if other == name else f"{result.matches[name, other].score:.0%}"
            rows[name][f"v {other}"] = against
    each_once = [match for (a, b), match in result.matches.items() if a < b]
    return table(rows)._repr_html_() + _forfeits_html(each_once, most_forfeits)


def _forfeits_html(matches: Iterable[Match], most: float = math.inf) -> str:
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
        rows[int(most) :] = [["…", "", f"and {len(rows) - most} more", ""]]
    return Table([["forfeited by", "against", "reason", "games"], *rows])._repr_html_()


def audit_html(report: Audit) -> str:
    count = len(report.mistakes)
    blunders = "blunder" if count == 1 else "blunders"
    summary = f"<b>{count:,} {blunders}</b> in {report.positions:,} positions."
    game, side = report.game, report.side
    if game is None or side is None:
        unreached = " Its own play never leads it to one." if count else ""
        return f"<p>{summary}{unreached}</p>"

    ply = next(
        ply
        for ply, (state, move) in enumerate(zip(game.states, game.moves))
        if state.player == side and move in report.mistakes.get(state, ())
    )
    blunder = f"move {ply + 1} ({move_name(game.states[ply], game.moves[ply])})"
    ending = "draws a game that it could have won" if game.winner == DRAW else "loses"
    story = f"Playing {side_name(game.start, side)}, it errs at {blunder} and {ending}: {game}"
    film = as_picture(game)
    return f"<p>{summary} {escape(story)}</p>" + (image_html(film, str(game)) if film else "")


def image_html(drawing: Drawing, description: str) -> str:
    data, about = drawing._repr_png_()
    source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return f'<img src="{source}" width="{about["width"]}" alt="{escape(description)}">'
