"""A game as the board's JavaScript takes it: plain data, with every word already chosen.

A *cell* is a square's number, row by row from 0. A *frame* is the position after one ply.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ttt.arena.review import Review
from ttt.core.state import CHANCE, PASS, Move, O, State, X
from ttt.formats.moves import Square, column_name, is_pair
from ttt.games.base import expertise_of
from ttt.games.moves import (
    drawn_squares,
    move_name,
    move_names,
    moves_without_a_square,
    squares_by_move,
)
from ttt.games.records import Game
from ttt.games.survey import disc_counts, drawn_marks, pieces_of, side_name, turn_or_result
from ttt.playing.opponents import meaning_of_scores, score_labels
from ttt.playing.session import GameSession
from ttt.views.heat import heat, heat_map

Data = dict[str, object]

MOST_SCORES_IN_WORDS = 6


def _cells(marks: NDArray[np.int64] | None, squares: Iterable[Square]) -> list[int]:
    return [] if marks is None else [int(row * marks.shape[1] + col) for row, col in squares]


def layout(session: GameSession) -> Data:
    """What stays the same for a whole game."""
    start = session.start
    marks = drawn_marks(start)
    rows, columns = (0, 0) if marks is None else marks.shape
    return {
        "rows": rows,
        "letters": [column_name(col) for col in range(columns)],
        "headings": _headings(session, columns),
        "pieces": pieces_of(start),
        "hints": pieces_of(start) != "marks",
        "drops": session.by_column,
        "sides": {side: side_name(start, side) for side in (X, O)},
    }


def _headings(session: GameSession, columns: int) -> list[str]:
    """Where a move is a column, the column is headed by that move's name."""
    headings = [column_name(col) for col in range(columns)]
    if session.by_column and not any(map(is_pair, session.start.moves())):
        for move, [(_, col)] in squares_by_move(session.start).items():
            headings[col] = move_name(session.start, move)
    return headings


def frame(before: State | None, move: Move, state: State) -> Data:
    """`before` is None for the start."""
    marks = drawn_marks(state)
    data: Data = {
        "turn": None if state.over else int(state.player),
        "status": turn_or_result(state),
    }
    if marks is None:
        data["text"] = str(state)
    else:
        old = None if before is None else drawn_marks(before)
        old = np.zeros_like(marks) if old is None else old
        changed = np.flatnonzero(marks != old).tolist()
        data["changes"] = [[cell, int(marks.flat[cell])] for cell in changed]
    if counts := disc_counts(state):
        data["counts"] = counts
    if state.over:
        data["line"] = _cells(marks, expertise_of(state).winning_line())
        data["reason"] = expertise_of(state).ending()
    if before is not None:
        data |= {"name": move_name(before, move), "by": int(before.player)}
        if before.player == CHANCE:
            data["notice"] = f"The dice give {data['name']}."
        elif move == PASS:
            data["notice"] = f"{side_name(before, before.player)} has no move, and passes."
    return data


def frames(game: Game) -> list[Data]:
    """Those after each of its moves."""
    return list(map(frame, game.states, game.moves, game.states[1:]))


def options(session: GameSession) -> Data:
    """What a person may do now: where a click on each cell would put a mark; and the buttons."""
    state = session.state
    if session.waiting or state.over:
        return {"landings": {}, "buttons": []}
    moves, marks = list(state.moves()), drawn_marks(state)
    without_a_square = moves if marks is None else moves_without_a_square(state)
    landings: dict[int, int] = {}
    if marks is not None:
        for move, squares in squares_by_move(state).items():
            for cell in [] if move in without_a_square else _cells(marks, squares):
                rows, columns = marks.shape
                clickable = (
                    range(cell % columns, rows * columns, columns) if session.by_column else [cell]
                )
                landings |= dict.fromkeys(clickable, cell)
    names = move_names(state, without_a_square)
    buttons = [{"name": name, "index": moves.index(m)} for m, name in zip(without_a_square, names)]
    return {"landings": landings, "buttons": buttons}


def scores(session: GameSession) -> Data:
    state, scorer = session.state, session.scorer()
    if scorer is None:
        return {"legend": "No player here gives scores to show.", "cells": [], "best": []}
    name, agent = scorer
    by_move = session.scores()
    heats, shaded = heat(by_move), heat_map(state, by_move).on_squares
    marks, squares = drawn_marks(state), drawn_squares(state)
    ranked = sorted(by_move, key=lambda move: -by_move[move])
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
    return {"legend": legend, "cells": cells, "best": best}


def review(report: Review) -> Data:
    mistakes = []
    for mistake in report.mistakes:
        line = report.line_of(mistake)
        state = line.start
        marks, squares = drawn_marks(state), drawn_squares(state)
        mistakes.append(
            {
                "ply": mistake.ply,
                "words": report.describe(mistake),
                "answer": report.describe_line(mistake),
                "played": _cells(marks, squares.get(mistake.played, [])),
                "better": _cells(marks, squares.get(mistake.best, [])),
                "line": frames(line),
            }
        )
    return {
        "values": [round(value, 3) for value in report.values],
        "exact": report.exact,
        "summary": report.summary,
        "basis": report.basis,
        "mistakes": mistakes,
    }
