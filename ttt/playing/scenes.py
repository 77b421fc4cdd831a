"""A game as the board's JavaScript takes it: plain data, with every word already chosen.

A *cell* is a square's number, row by row from 0. A *frame* is the position after one ply.
"""

import math
import os
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt.arena.review import Review
from ttt.core.state import CHANCE, PASS, Move, O, State, X
from ttt.formats.moves import Square, column_name, square_name
from ttt.games.base import expertise_of
from ttt.games.declaration import declaration_of
from ttt.games.moves import (
    drawn_squares,
    headings,
    move_name,
    move_names,
    move_path,
    squares_by_move,
    squares_in,
    unshared,
)
from ttt.games.records import Game
from ttt.games.survey import (
    disc_counts,
    drawn_marks,
    own_svg,
    piece_labels,
    pieces_of,
    side_name,
    turn_or_result,
)
from ttt.playing.opponents import meaning_of_scores, score_labels
from ttt.playing.session import GameSession
from ttt.views.heat import Heat, heat, heat_map
from ttt.views.pictures import drawing
from ttt.views.reports import mistake_notes

Data = dict[str, object]

MOST_SCORES_IN_WORDS = 6


def _cells(marks: NDArray[np.int64] | None, squares: Iterable[Square]) -> list[int]:
    return [] if marks is None else [int(row * marks.shape[1] + col) for row, col in squares]


def _grid(state: State) -> NDArray[Any] | None:
    """Give the board, if the page is to draw it as a grid."""
    return None if own_svg(state) else drawn_marks(state)


def layout(session: GameSession) -> Data:
    """Describe what stays the same for a whole game."""
    start = session.start
    marks = None if session.is_secret else _grid(start)
    rows, columns = (0, 0) if marks is None else marks.shape
    return {
        "rows": rows,
        "letters": [column_name(col) for col in range(columns)],
        "headings": ([], []) if marks is None else headings(start),
        "pieces": pieces_of(start),
        "labels": piece_labels(start),
        "drops": session.by_column,
        "sides": {side: side_name(start, side) for side in (X, O)},
    }


def _svg(seen: object, heats: Mapping[Square, Heat] = {}) -> str | None:
    drawn = drawing(seen, heats, 400) if own_svg(seen) else None
    return drawn and drawn.body  # type: ignore[return-value]


def _edit(old: str, new: str) -> list[object]:
    """Say how much of the old text to keep at each end, and what goes between."""
    head = len(os.path.commonprefix([old, new]))
    tail = len(os.path.commonprefix([old[head:][::-1], new[head:][::-1]]))
    return [head, new[head : len(new) - tail], tail]


def secret_frame(before: object, seen: object, state: State, by: int | None) -> Data:
    """Show only what a person has `seen` of a state, and nothing of the move that led to it."""
    data: Data = {
        "turn": int(state.player),
        "status": turn_or_result(state),
        "text": str(seen),
        "by": by,
    }
    if svg := _svg(seen):
        data["edit"] = _edit(_svg(before) or "", svg)
    return data


def frame(before: State | None, move: Move, state: State) -> Data:
    """`before` is None for the start."""
    marks = _grid(state)
    data: Data = {
        "turn": None if state.over else int(state.player),
        "status": turn_or_result(state),
    }
    if marks is None:
        data = secret_frame(before, state, state, None) | data
    else:
        old = None if before is None else drawn_marks(before)
        changed = np.flatnonzero(marks != (0 if old is None else old)).tolist()
        data["changes"] = [[cell, marks.flat[cell].item()] for cell in changed]
    if counts := disc_counts(state):
        data["counts"] = counts
    if state.over:
        data["line"] = _cells(marks, expertise_of(state).winning_line())
        data["reason"] = expertise_of(state).ending()
    if before is not None:
        data |= {"name": move_name(before, move), "by": int(before.player)}
        if path := move_path(before, move):
            data["path"] = _cells(marks, path)
        if before.player == CHANCE:
            data["notice"] = f"The dice give {data['name']}."
        elif move == PASS:
            data["notice"] = f"{side_name(before, before.player)} has no move, and passes."
    return data


def frames(game: Game) -> list[Data]:
    """Those after each of its moves."""
    return list(map(frame, game.states, game.moves, game.states[1:]))


def options(session: GameSession) -> Data:
    """Say what a person may do now: where a click on each cell would land; and the buttons."""
    state, picked = session.state, session.picked
    moves = [] if session.waiting or state.over else list(state.moves())
    seen = session.seen(state)
    marks, svg = None if session.is_secret else _grid(state), own_svg(seen) or ""

    # A click plays a move that has a square to itself, or takes a step along a move's path.
    has_squares = svg or marks is not None
    if declaration_of(state).move_path:
        paths = {move: move_path(state, move) for move in moves}
        moves = [move for move in moves if paths[move][: len(picked)] == picked]
        squares = {move: paths[move][len(picked) :][:1] for move in moves if has_squares}
    else:
        squares = unshared(squares_by_move(state)) if moves and has_squares else {}

    landings: dict[int, int] = {}
    for cell in _cells(marks, chain(*squares.values())):
        rows, columns = np.shape(marks)  # type: ignore[arg-type]
        clickable = range(cell % columns, rows * columns, columns) if session.by_column else [cell]
        landings |= dict.fromkeys(clickable, cell)

    names = dict(zip(moves, move_names(state, moves)))
    drawn = squares_in(svg)
    clicks = {
        move: drawn & {names[move], *map(square_name, squares.get(move, []))} for move in moves
    }
    unclickable = [move for move in moves if not (clicks[move] if svg else squares.get(move))]
    every_move = list(state.moves())
    return {
        "landings": landings,
        "open": sorted(chain(*clicks.values())),
        "picked": [square_name(square) for square in picked],
        "buttons": [{"name": names[move], "index": every_move.index(move)} for move in unclickable],
    }


def scores(session: GameSession) -> Data:
    state, scorer = session.state, session.scorer()
    if scorer is None:
        return {"legend": "No player here gives scores to show.", "cells": [], "best": []}
    name, agent = scorer
    by_move = session.scores()
    heats, shaded = heat(by_move), heat_map(state, by_move).on_squares
    marks, squares = _grid(state), drawn_squares(state)
    ranked = sorted(by_move, key=lambda move: -np.nan_to_num(float(by_move[move]), nan=-math.inf))
    cells, best = [], []
    for rank, (move, written) in enumerate(zip(ranked, move_names(state, ranked))):
        short, full = score_labels(agent, state, by_move[move], heats[move].label)
        own_squares = [square for square in squares.get(move, []) if square in shaded]
        for cell in _cells(marks, own_squares):
            shade = heats[move].shade
            cells.append({"cell": cell, "short": short, "full": full, "shade": shade, "rank": rank})
        if rank < MOST_SCORES_IN_WORDS or not own_squares:
            best.append({"name": written, "full": full, "shade": heats[move].shade})
    side = side_name(state, state.player)
    legend = f"Scores for {side}, from {name}: {meaning_of_scores(agent, state)}."
    return {"legend": legend, "cells": cells, "best": best, "svg": _svg(state, shaded)}


def review(report: Review) -> Data:
    mistakes = []
    for mistake in report.mistakes:
        line = report.line_of(mistake)
        state = line.start
        marks, squares = _grid(state), drawn_squares(state)
        mistakes.append(
            {
                "ply": mistake.ply,
                "words": report.describe(mistake),
                "answer": report.describe_line(mistake),
                "played": _cells(marks, squares.get(mistake.played, [])),
                "better": _cells(marks, squares.get(mistake.best, [])),
                "line": frames(line),
                "svg": _svg(state, mistake_notes(state, mistake)),
            }
        )
    return {
        "values": [round(value, 3) for value in report.values],
        "exact": report.exact,
        "summary": report.summary,
        "basis": report.basis,
        "mistakes": mistakes,
    }
