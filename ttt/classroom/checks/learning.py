"""Checks of the parts of training: inputs, losses, splits, exploration and targets."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import compare
from ttt.classroom.diagnosis import WrongAnswer, cause_if_none, describe
from ttt.classroom.exercises import exercise
from ttt.classroom.positions import random_game_states, random_positions, symmetries, true_value
from ttt.classroom.puzzles import random_tree, start_puzzle
from ttt.core.network import Floats
from ttt.core.state import State
from ttt.games.tictactoe import TicTacToe

Layer = tuple[Floats, Floats]  # its weights and its biases


def _numpy_rng(attempt: Attempt) -> np.random.Generator:
    return np.random.default_rng(attempt.rng.getrandbits(32))


@exercise("state")
def one_hot(attempt: Attempt) -> None:
    def reference(state: TicTacToe, bug: str = "") -> Floats:
        board = state.board.T if bug == "columns" else state.board
        row_per_square = np.eye(3)[board.ravel()]  # row n of np.eye has its 1 in place n
        if bug == "shape":
            return row_per_square
        if bug == "planes":
            return row_per_square.T.ravel()
        return row_per_square.ravel()

    states = random_positions(TicTacToe(), attempt.rng, 12)
    states.reverse()  # the emptiest board is the easiest to read
    states += random_positions(TicTacToe(4), attempt.rng, 4)

    cases = [(state,) for state in states]
    mistakes = {
        "shape": "the result must be one flat list, not a row for each square",
        "planes": "each square's three inputs must stand together",
        "columns": "the squares go row by row",
    }
    compare(attempt, cases, reference, mistakes, "the order is empty, X, O")


@exercise("chances", "labels")
def cross_entropy(attempt: Attempt) -> None:
    def reference(chances: Floats, labels: NDArray[np.int64], bug: str = "") -> float:
        if bug == "top":
            labels = chances.argmax(axis=1)
        rows = np.arange(len(labels))
        losses = -np.log(chances[rows, labels])
        if bug == "base 2":
            losses = losses / np.log(2)
        elif bug == "sign":
            losses = -losses
        return float(losses.sum() if bug == "sum" else losses.mean())

    rng = _numpy_rng(attempt)
    cases = []
    for example_count in 1, 2, 3, 9:
        chances = rng.dirichlet([3, 3, 3], example_count)  # rows of three, which add up to 1
        labels = rng.integers(0, 3, example_count)
        cases.append((chances.round(3), labels))
    mistakes = {
        "sum": "it adds the losses up, and does not average them",
        "sign": "the minus sign is missing",
        "base 2": "it takes logarithms to base 2, and not natural ones",
        "top": "it uses the chance of the likeliest result, and not of the one that happened",
    }
    compare(attempt, cases, reference, mistakes, "average -log(chances[i][labels[i]])")


@exercise("layers", "x")
def forward(attempt: Attempt) -> None:
    def reference(layers: list[Layer], x: Floats, bug: str = "") -> Floats:
        for number, (weights, biases) in enumerate(layers, start=1):
            x = x @ weights
            if bug != "biases":
                x = x + biases
            is_hidden = number < len(layers)
            if (is_hidden and bug != "linear") or bug == "last":
                x = np.maximum(x, 0)
        if bug == "softmax":
            return x
        return np.exp(x) / np.exp(x).sum()

    rng = _numpy_rng(attempt)
    cases = []
    for widths in (2, 3), (2, 2, 3), (3, 4, 3), (9, 6, 5, 3), (9, 6, 5, 3):
        layers = []
        for input_count, output_count in pairwise(widths):
            weights = rng.normal(size=(input_count, output_count)).round(1)
            biases = rng.normal(size=output_count).round(1)
            layers.append((weights, biases))
        inputs = rng.integers(1, 3, widths[0]).astype(float)
        cases.append((layers, inputs))
    mistakes = {
        "biases": "the biases are left out",
        "linear": "the hidden layers have no ReLU",
        "last": "the last layer has a softmax and no ReLU",
        "softmax": "the softmax is missing",
    }
    compare(attempt, cases, reference, mistakes, "each layer is x @ weights + biases")


@exercise("states")
def split(attempt: Attempt) -> None:
    games = 150
    states = []
    for _ in range(games):
        states += random_game_states(TicTacToe(), attempt.rng)[2:]
    answer = attempt(states)

    where = f"Given the {len(states)} positions of {games} games:"
    try:
        parts = cast(Iterable[Iterable[TicTacToe]], answer)
        training, test = [list(part) for part in parts]
        has_every_state = Counter(training + test) == Counter(states)
    except (TypeError, ValueError):
        did = f"returned {describe(answer):.80}"
        raise WrongAnswer(where, did, "two lists of states", cause_if_none(answer)) from None
    if not has_every_state:
        raise WrongAnswer(where, "lost or added some", "each belongs in one list, repeats included")

    def require_no_leak(key: Callable[[TicTacToe], Hashable], what_leaks: str) -> None:
        trained_on = {key(state) for state in training}
        leaks = [state for state in test if key(state) in trained_on]
        if leaks:
            emptiest = max(leaks, key=lambda state: len(state.moves()))
            did = "tests on this, and trains on it too"
            cause = (
                f"{what_leaks} is on both sides of the split; assign whole shapes, not positions"
            )
            raise WrongAnswer(f"{where}\n{emptiest}", did, cause=cause)

    require_no_leak(lambda state: state, "the same position")
    require_no_leak(_shape, "a turn or mirror image")

    test_share = len(test) / len(states)
    if not 0.08 <= test_share <= 0.4:
        raise WrongAnswer(where, f"kept {test_share:.0%} for the test", "about a fifth")


def _shape(state: TicTacToe) -> bytes:
    """The same for a board as for any turn or mirror image of it."""
    return min(symmetries(state.board))


@exercise("scores", "epsilon")
def epsilon_greedy(attempt: Attempt) -> None:
    _check_exploration(attempt, {"a": -0.5, "b": -0.2}, epsilon=0.0)
    _check_exploration(attempt, {"a": 0.1, "b": 0.7, "c": 0.3}, epsilon=0.3)
    _check_exploration(attempt, {"a": 0.9, "b": 0.1}, epsilon=1.0)


def _check_exploration(attempt: Attempt, scores: dict[str, float], epsilon: float) -> None:
    calls, tolerance = 3000, 0.045
    # Answers are counted by their repr, since a wrong one, such as a list, may not be hashable.
    times_chosen = Counter(repr(attempt(scores, epsilon)) for _ in range(calls))
    not_moves = set(times_chosen) - {repr(move) for move in scores}
    if not_moves:
        did = f"returned {not_moves.pop()}"
        raise WrongAnswer(attempt.describe_call(), did, "one of the moves")

    best_move = max(scores, key=lambda move: scores[move])
    share = times_chosen[repr(best_move)] / calls
    greedy_share = 1 - epsilon
    expected_share = greedy_share + epsilon / len(scores)
    if abs(share - expected_share) > tolerance:
        cause = "explore with chance epsilon, and otherwise take the highest score"
        if epsilon > 0 and abs(share - greedy_share) < tolerance:
            cause = "a random move is drawn from all the moves, the best one included"
        did = f"chose {best_move!r} {share:.0%} of the time"
        raise WrongAnswer(attempt.describe_call(), did, f"about {expected_share:.0%}", cause)


@exercise("values", "result", "decay")
def td_lambda(attempt: Attempt) -> None:
    def reference(values: list[float], result: float, decay: float, bug: str = "") -> list[float]:
        sign = 1 if bug == "sign" else -1
        if bug == "decay":
            decay = 1 - decay
        labels = [float(result)]  # from the last position back to the first
        for next_value in reversed(values[1:]):
            next_label = labels[-1]
            blend = (1 - decay) * next_value + decay * next_label
            labels.append(sign * blend)
        if bug != "order":
            labels.reverse()
        return labels

    cases = []
    for length in 1, 2, 3, 6:
        for decay in 1.0, 0.0, 0.7:
            values = [attempt.rng.randint(-9, 9) / 10 for _ in range(length)]
            result = attempt.rng.choice([-1, 1])
            cases.append((values, result, decay))
    mistakes = {
        "sign": "the sign must flip at each ply, since the next position is the opponent's",
        "decay": "decay and 1 - decay have changed places",
        "order": "the labels are in reverse order",
    }
    compare(attempt, cases, reference, mistakes, "work backwards from the last label, `result`")


@exercise("start", "games")
def learn_values(attempt: Attempt) -> None:
    games = 1500
    for depth in 1, 2, 2, 3, 3, 3, 3, 4, 4:
        root = random_tree(attempt.rng, depth, end_chance=0.1, move_counts=[2])
        start = start_puzzle(root, attempt.rng)
        answer = attempt(start, games)
        if not hasattr(answer, "get"):
            did = f"returned {describe(answer):.80}"
            raise WrongAnswer(attempt.describe_call(), did, "a dict", cause_if_none(answer))

        table = cast(Mapping[State, float], answer)
        next_states = [start.play(move) for move in start.moves()]
        for state in [start, *next_states]:
            if not state.over:
                _require_learned(table, state, games)


def _require_learned(table: Mapping[State, float], state: State, games: int) -> None:
    expected = true_value(state)
    if state not in table:
        cause = "its games never came here; they must explore"
    elif abs(table[state] - expected) > 0.25:
        cause = "either its games do not explore, or it does not store the best move's value"
    else:
        return
    did = f"gives this position {describe(table.get(state))} after {games:,} games"
    raise WrongAnswer(str(state), did, f"{expected}, for the player to move", cause)
