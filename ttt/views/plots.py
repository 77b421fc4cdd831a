"""Plots in the course's look. They use no pyplot, so they are safe inside a widget's callback."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from ttt.arena.review import Review
from ttt.core.state import O, X
from ttt.games.survey import side_name
from ttt.views import style
from ttt.views.pictures import SCALE, Picture
from ttt.views.reports import Scored

Estimate = float | Sequence[float] | Scored  # a bare number, (estimate, low, high), or a match


def blank_axes(
    title: str, x: str = "", y: str = "", *, height: float = 3.6, diagram: bool = False
) -> Axes:
    """Matplotlib axes in the course's look, to draw on. A `diagram` has no scales and no grid."""
    axes = Figure((6.8, height), 96 * SCALE, facecolor=style.PAPER, layout="constrained").subplots()
    axes.set(xlabel=x, ylabel=y, facecolor=style.PAPER, axisbelow=True)
    axes.set_prop_cycle(color=style.SERIES, marker=list("osD^vPX"))
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold", wrap=True, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=style.RULE, linewidth=0.5)
    if diagram:
        axes.set_axis_off()
    return axes


def finished(axes: Axes) -> Picture:
    """What has been drawn, as a picture."""
    assert isinstance(axes.figure, Figure)
    file = io.BytesIO()
    axes.figure.savefig(file, format="png", facecolor=style.PAPER)
    return Picture(Image.open(file), axes.get_title("left"))


def _percent(share: float, position: float) -> str:
    return f"{round(100 * share, 6):g}%"


def _with_ends(value: Estimate) -> tuple[float, ...]:
    """(estimate, low, high) from that, from a match, or from a bare number."""
    if isinstance(value, Scored):
        return value.score, *value.interval
    return tuple(value) if isinstance(value, Sequence) else (value,) * 3


def plot(
    title: str,
    series: Mapping[str, Mapping[float, Estimate]],
    x: str,
    y: str,
    *,
    reference: Mapping[str, float] | None = None,
    log: str = "",
    percent: bool = False,
) -> Picture:
    """A line for each {x: y} in `series`. A y that is a match or (y, low, high) gets a band.

    `reference` adds labelled level lines, and `log` names the axes that are logarithmic.
    """
    axes = blank_axes(title, x, y)
    for name, points in series.items():
        middle, low, high = np.array([_with_ends(value) for value in points.values()], float).T
        size = 4 if len(points) <= 30 else 0
        [line] = axes.plot(list(points), middle, label=name, markersize=size)
        axes.fill_between(list(points), low, high, color=line.get_color(), alpha=0.18, linewidth=0)
    for (name, level), dashes in zip((reference or {}).items(), ["--", ":", "-."] * 3):
        axes.axhline(level, color=style.INK, linestyle=dashes, linewidth=1, label=name)
    axes.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    if "x" not in log:
        whole = all(at == int(at) for points in series.values() for at in points)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=whole, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    if percent:
        axes.yaxis.set_major_formatter(_percent)
    if len(series) > 1 or reference:
        axes.figure.legend(frameon=False, fontsize=9, loc="outside lower center", ncols=5)
    return finished(axes)


def error_bars(
    scores: Mapping[str, Estimate], title: str | None = None, *, x: str = "score", even: bool = True
) -> Picture:
    """Each name's share with its interval, from a match or (share, low, high). `even` marks 50%."""
    names = list(scores)
    middle, low, high = np.array([_with_ends(value) for value in scores.values()], float).T
    if title is None:
        best = int(middle.argmax())
        clear = all(low[best] > top for index, top in enumerate(high) if index != best)
        title = f"{names[best]} leads" + ("" if clear else ", but the intervals overlap")
    axes = blank_axes(title, f"{x}, with its 95% interval", "", height=1.1 + 0.28 * len(names))
    reach = np.maximum([middle - low, high - middle], 0)
    axes.errorbar(middle, range(len(names)), xerr=reach, fmt="o", capsize=3, color=style.BLUE)
    if even:
        axes.axvline(0.5, color=style.INK, linestyle="--", linewidth=1)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(_percent)
    return finished(axes)


def review_graph(report: Review) -> Picture:
    """The expected result after each move. Estimates are dashed, and mistakes are ringed."""
    x_name, o_name = (side_name(report.game.start, side) for side in (X, O))
    axes = blank_axes("Who was winning?", "moves played", "", height=2.4)
    plies, values = np.arange(len(report.values)), np.array(report.values)
    for is_for_x, colour in (values >= 0, style.BLUE), (values <= 0, style.ORANGE):
        axes.fill_between(
            plies, values, where=is_for_x, interpolate=True, color=colour, alpha=0.25, linewidth=0
        )
    if not all(report.exact):
        axes.plot(plies, values, color=style.INK, marker="", dashes=(2, 1.5), label="estimate")
    axes.plot(
        plies, np.where(report.exact, values, np.nan), color=style.INK, marker="", label="exact"
    )
    after = [mistake.ply + 1 for mistake in report.mistakes]
    if after:
        axes.scatter(
            after, values[after], 45, "white", edgecolors=style.INK, zorder=3, label="mistake"
        )
    axes.set_yticks([-1, 0, 1], [f"{o_name} wins", "level", f"{x_name} wins"], parse_math=False)
    axes.set_ylim(-1.12, 1.12)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.legend(frameon=False, fontsize=9, loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3)
    return finished(axes)
