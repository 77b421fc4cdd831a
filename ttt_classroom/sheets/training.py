"""Checks of how a network is trained: the split of its examples, and what it ends up knowing."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache
from random import Random

import numpy as np

from ttt.core.network import Floats
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import FIXED_SEED, Attempt
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.networks import encoded
from ttt_classroom.sheets.positions import random_game_states, symmetries


@check_of(
    "states",
    mistakes={
        "repeats lost": "it keeps only one copy of a position that occurs several times",
        "same": "it divides the list without regard to repeats, so one position is on both sides",
        "turned": "it keeps equal positions together, but not the turns of a position",
        "mirrored": "it keeps the turns of a position together, but not their mirror images",
        "order": "the test list comes first, and must come second",
    },
    hint="all eight views of a position, and all their repeats, must go to the same side",
)
def split(attempt: Attempt) -> None:
    states = _positions_of_games()
    where = f"Given the {len(states):,} positions of 150 games:"
    with attempt.running(where):
        answer = attempt.function(list(states))
    try:
        training, test = [list(part) for part in answer]
        kept = Counter(training + test)
    except (TypeError, ValueError):
        raise WrongAnswer(
            where, f"returned {describe(answer):.80}", "two lists of states"
        ) from None
    if kept != Counter(states):
        did = f"returned {len(training):,} and {len(test):,} items, which are not those positions"
        mistake = "repeats lost" if kept == Counter(set(states)) else ""
        raise WrongAnswer(where, did, "each goes into one list, repeats included", mistake)

    _require_no_leak(training, test, lambda state: state, "same")
    _require_no_leak(training, test, lambda state: min(symmetries(state.board)[:4]), "turned")
    _require_no_leak(training, test, lambda state: min(symmetries(state.board)), "mirrored")

    share = len(test) / len(states)
    if not 0.08 <= share <= 0.4:
        did = f"kept {share:.0%} for the test"
        raise WrongAnswer(where, did, "about a fifth", "order" if 0.7 < share < 0.9 else "")


@cache
def _positions_of_games() -> list[TicTacToe]:
    rng = Random(FIXED_SEED)
    return [state for _ in range(150) for state in random_game_states(TicTacToe(), rng)[2:]]


def _require_no_leak(
    training: list[TicTacToe],
    test: list[TicTacToe],
    key: Callable[[TicTacToe], Hashable],
    kind: str,
) -> None:
    trained_on = {key(state): state for state in training}
    leaks = [state for state in test if key(state) in trained_on]
    if leaks:
        tested = max(leaks, key=lambda state: state.empty_count)
        rows = zip(*(describe(each).splitlines()[:3] for each in (tested, trained_on[key(tested)])))
        where = "\n".join(["test     training", *("    ".join(pair) for pair in rows)])
        did = "put one of these positions into each list"
        raise WrongAnswer(where, did, "both in the same list", kind)


MOST_GAP = 0.08  # between a predicted chance and the true one, on average


@check_of(
    "inputs",
    "labels",
    mistakes={
        "no softmax": "its three outputs do not add up to 1, so they are not chances. The last "
        "layer needs a softmax",
        "unlearned": "it is no better than a guess that ignores the board, so it has learned "
        "nothing from the examples",
    },
    hint="with so few games, a network overfits. Can you get more examples out of the same games?",
    points_to_lines=False,
    call_seconds=150,
    total_seconds=180,
)
def trained_model(attempt: Attempt) -> None:
    rng = Random(FIXED_SEED)
    games = [random_game_states(TicTacToe(reverse=True), rng) for _ in range(1100)]
    examples = [(state, game[-1].winner) for game in games[:800] for state in game[1:]]
    inputs = np.array([encoded(state) for state, _ in examples], "float32")
    fresh = [state for game in games[800:] for state in game[1:]]

    where = f"Trained on {len(examples):,} examples, and tried on the positions of 300 more games:"
    with attempt.running(where):
        model = attempt.function(inputs, np.array([winner for _, winner in examples]))
        if not callable(model):
            raise WrongAnswer(where, f"returned {describe(model):.80}", "the trained model itself")
        predicted = np.asarray(model(np.array([encoded(state) for state in fresh], "float32")))

    truth = np.array([_true_chances(state) for state in fresh])
    if predicted.shape != truth.shape:
        did = f"made a model whose outputs have the shape {predicted.shape}"
        raise WrongAnswer(where, did, f"{truth.shape}: three chances for each position")
    gap, blind_gap = np.abs(predicted - truth).mean(), np.abs(truth.mean(axis=0) - truth).mean()
    if not gap < MOST_GAP:
        mistake = "unlearned" if gap >= blind_gap else ""
        if np.isfinite(gap) and not np.allclose(predicted.sum(axis=1), 1, atol=0.01):
            mistake = "no softmax"
        did = f"made a model whose chances are {gap:.3f} from the true ones, on average"
        seen = f"a guess that ignores the board is {blind_gap:.3f} from them"
        raise WrongAnswer(where, did, f"under {MOST_GAP}", mistake, seen)


@cache
def _true_chances(state: TicTacToe) -> Floats:
    """Of a draw, a win for X and a win for O, in random play."""
    if state.winner is not None:
        return np.eye(3)[state.winner]
    return np.mean([_true_chances(state.play(move)) for move in state.moves()], axis=0)
