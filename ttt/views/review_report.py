"""A review as a notebook shows it: a graph of who was winning, and a picture of each mistake."""

from html import escape

from ttt.arena.reviewing.report import Mistake, Review
from ttt.core.state import Move
from ttt.games.moves import drawn_squares
from ttt.interrupts import uninterrupted
from ttt.views.heat import Heat
from ttt.views.pictures import Picture, gallery, labelled, picture
from ttt.views.reports import image_html
from ttt.views.style import HEAT

MOST_PICTURED = 8  # the rest are listed in words


def review_html(report: Review) -> str:
    with uninterrupted():
        from ttt.views.plots import review_graph

    graph = image_html(review_graph(report), "A graph of who was winning after each move")
    parts = [f"<p><b>{escape(report.summary)}</b> {escape(report.basis)}</p>{graph}"]
    for rank, mistake in enumerate(report.mistakes):
        words = f"{report.describe(mistake)} {report.describe_line(mistake)}".strip()
        parts.append(f"<p>{escape(words)}</p>")
        if rank < MOST_PICTURED:
            parts.append(image_html(_mistake_picture(report, mistake), words))
    return "".join(parts)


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
