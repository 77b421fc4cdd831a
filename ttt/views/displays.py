"""What a state or a result looks like as the last line of a cell. See `ttt.core.display`."""

from ttt.arena.audits import Audit
from ttt.arena.results import Match, Tournament
from ttt.arena.reviewing.report import Review
from ttt.core.display import Drawing, as_html, as_picture
from ttt.core.state import State
from ttt.games.records import Game, Games
from ttt.games.survey import drawn_marks
from ttt.interrupts import uninterrupted
from ttt.learning.history import History
from ttt.views import pictures, reports
from ttt.views.review_report import review_html

as_html.register(Games, reports.games_html)
as_html.register(Match, reports.match_html)
as_html.register(Tournament, reports.tournament_html)
as_html.register(Audit, reports.audit_html)
as_html.register(Review, review_html)


@as_picture.register
def _state(state: State, title: str | None = None) -> Drawing | None:
    return None if drawn_marks(state) is None else pictures.picture(state)


@as_picture.register
def _game(game: Game, title: str | None = None) -> Drawing | None:
    return None if any(drawn_marks(each) is None for each in game.states) else pictures.film(game)


@as_picture.register
def _tournament(result: Tournament, title: str | None = None) -> Drawing:
    with uninterrupted():
        from ttt.views.plots import error_bars

    scores = {name: (score, *result.intervals[name]) for name, score in result.scores.items()}
    return error_bars(scores, title)


@as_picture.register
def _history(history: History, title: str | None = None) -> Drawing:
    with uninterrupted():
        from ttt.views.plots import plot

    # A run that was carried on may have had other opponents before, so each has its own points.
    series: dict[str, dict[float, list[float]]] = {}
    for point in history:
        for opponent, score in point["scores"].items():
            series.setdefault(opponent, {})[point["games"]] = score
    title = title or "Score against fixed opponents as it trains"
    return plot(title, series, "games of self-play", "score", reference={"even": 0.5}, percent=True)
