"""Checks of games that students write as a `State`."""

from collections.abc import Callable
from functools import partial

from ttt.classroom.attempt import Arguments, Attempt
from ttt.classroom.diagnosis import WrongAnswer, describe
from ttt.classroom.exercises import exercise
from ttt.core.state import DRAW, Move, O, State, X
from ttt.formats.moves import Square

History = list[Move]  # the moves so far
MovesAndWinner = tuple[list[Move], int | None]
Rules = Callable[[History], MovesAndWinner]


@exercise("heaps")
def nim(attempt: Attempt) -> None:
    random_heaps = tuple(attempt.rng.randint(1, 5) for _ in range(4))
    for heaps in (1,), (2, 1), (1, 0, 3), random_heaps:
        _check_game(attempt, (heaps,), partial(_nim_rules, heaps))


def _nim_rules(heaps: tuple[int, ...], history: History) -> MovesAndWinner:
    remaining = list(heaps)
    for heap, taken in history:
        remaining[heap] -= taken

    moves = []
    for heap, count in enumerate(remaining):
        for take in range(1, count + 1):
            moves.append((heap, take))
    winner = None if moves else _last_mover(history)
    return moves, winner


@exercise("rows", "columns")
def connect_four(attempt: Attempt) -> None:
    for rows, columns in (4, 4), (4, 5), (6, 7):
        _check_game(attempt, (rows, columns), partial(_connect_four_rules, rows, columns))


def _connect_four_rules(rows: int, columns: int, history: History) -> MovesAndWinner:
    heights = [0] * columns
    discs: dict[int, set[Square]] = {X: set(), O: set()}
    for ply, column in enumerate(history):
        discs[_mover_at(ply)].add((heights[column], column))
        heights[column] += 1

    last_mover = _last_mover(history)
    if _has_four_in_a_row(discs[last_mover]):
        return [], last_mover
    moves = [column for column in range(columns) if heights[column] < rows]
    winner = None if moves else DRAW
    return moves, winner


def _has_four_in_a_row(discs: set[Square]) -> bool:
    for row, col in discs:
        for row_step, col_step in (0, 1), (1, 0), (1, 1), (1, -1):
            line = {(row + steps * row_step, col + steps * col_step) for steps in range(4)}
            if line.issubset(discs):
                return True
    return False


def _mover_at(ply: int) -> int:
    return X if ply % 2 == 0 else O


def _last_mover(history: History) -> int:
    return _mover_at(len(history) - 1)


def _check_game(attempt: Attempt, arguments: Arguments, rules: Rules) -> None:
    """Play random games with the student's class, and hold every state to the rules."""
    for _ in range(25):
        start = attempt(*arguments)
        if not isinstance(start, State):
            did = f"returned {describe(start)}"
            raise WrongAnswer(attempt.describe_call(), did, "an instance of ttt.State")
        _check_random_game(attempt, start, rules)


def _check_random_game(attempt: Attempt, state: State, rules: Rules) -> None:
    history: History = []
    while True:
        where = f"{attempt.describe_call()}\nafter the moves {history}"
        with attempt.running(where):
            observed = _observe(state)

        moves, winner = rules(history)
        expected = {"player": _mover_at(len(history)), "winner": winner, "moves()": sorted(moves)}
        for name, value in expected.items():
            if observed[name] != value:
                cause = "a finished game has no moves" if value == [] else ""
                raise WrongAnswer(where, f"gives {name} = {observed[name]}", str(value), cause)
        if not moves:
            return

        move = attempt.rng.choice(moves)
        with attempt.running(f"{where}, playing {move}"):
            next_state = state.play(move)
            is_unchanged = _observe(state) == observed
        if not is_unchanged:
            did = "changed the state that it was given"
            raise WrongAnswer(where, did, "play returns a new one")
        history.append(move)
        state = next_state


def _observe(state: State) -> dict[str, object]:
    hash(state)  # which fails if the state could not be a key in a dict
    return {"player": state.player, "winner": state.winner, "moves()": sorted(state.moves())}
