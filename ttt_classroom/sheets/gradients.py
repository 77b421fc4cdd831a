"""Checks of gradient descent and backpropagation, written in NumPy."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

from ttt.core.network import Floats
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import matches

Net = Mapping[str, Floats]  # W1, b1, W2 and b2

nearly_matches = partial(matches, tolerance=1e-3)  # slopes that are found by nudging will do

UPHILL = "it steps uphill. The gradient points uphill, so it must be subtracted"
SUMMED = "it adds up the examples' slopes, but the loss is their mean"
NO_TWO = "every slope is half of what it should be. The slope of error² is 2 × error"


@check_of(
    "xs",
    "ys",
    "rate",
    "steps",
    mistakes={
        "uphill": UPHILL,
        "sum": SUMMED,
        "half": NO_TWO,
        "no x": "the slope for w leaves out the factor x",
        "stale": "the slopes are worked out once, and not afresh at each step",
        "in turn": "the slope for b is worked out after w has changed. Find both slopes first",
        "order": "it returns (b, w), and must return (w, b)",
    },
    hint="start from w = 0 and b = 0, and lower the mean of (w × x + b - y)²",
)
def fit_line(attempt: Attempt) -> None:
    compare(attempt, _points, _fit_line, nearly_matches)


def _points(rng: Random) -> list[Arguments]:
    cases = []
    for count, steps in (2, 1), (3, 1), (2, 2), (4, 3), (5, 20):
        xs = np.array(rng.sample([-2.0, 1.0, 2.0, 3.0, 0.5], count))
        ys = np.array([rng.randint(1, 6) for _ in xs], float)
        cases.append((xs, ys, rng.choice([0.01, 0.05]), steps))
    return list(cases)


def _fit_line(
    xs: Floats, ys: Floats, rate: float, steps: int, bug: str = ""
) -> tuple[float, float]:
    rate *= {"uphill": -1, "sum": len(xs), "half": 0.5}.get(bug, 1)
    w = b = 0.0
    for _ in range(steps):
        errors = -ys if bug == "stale" else w * xs + b - ys
        w -= rate * 2 * float(np.mean(errors if bug == "no x" else errors * xs))
        if bug == "in turn":
            errors = w * xs + b - ys
        b -= rate * 2 * float(np.mean(errors))
    return (b, w) if bug == "order" else (w, b)


@check_of(
    "net",
    "inputs",
    "labels",
    mistakes={
        "twice": "on the way back through the hidden layer, tanh is applied to numbers that have "
        "already been through it",
        "no tanh": "it goes back through the hidden layer as if that had no tanh",
        "relu": "it goes back through the hidden layer as if that used ReLU",
        "output": "it goes back through a tanh at the output, and this network has none there",
        "both": "it goes back through a tanh at the output, where this network has none. The "
        "slopes of W1 and b1 have a second fault too",
        "sum": SUMMED,
        "half": NO_TWO,
    },
    hint="nudge one weight, and compare the change in the loss with your slope for it",
    planted=("twice", "output", "both"),
)
def slopes(attempt: Attempt) -> None:
    compare(attempt, _networks_and_examples, _slopes, nearly_matches)


def _networks_and_examples(rng: Random) -> list[Arguments]:
    def numbers(*shape: int) -> Floats:
        return np.reshape(rng.choices([-0.9, -0.6, 0.4, 0.7, 1.0], k=int(np.prod(shape))), shape)

    cases = []
    for examples, inputs, hidden in (2, 1, 1), (2, 2, 2), (3, 2, 3), (5, 3, 4):
        net = {"W1": numbers(inputs, hidden), "b1": numbers(hidden)}
        net |= {"W2": numbers(hidden, 1), "b2": numbers(1)}
        cases.append((net, numbers(examples, inputs), numbers(examples, 1)))
    return list(cases)


def _slopes(net: Net, inputs: Floats, labels: Floats, bug: str = "") -> dict[str, Floats]:
    hidden = np.tanh(inputs @ net["W1"] + net["b1"])
    predictions = hidden @ net["W2"] + net["b2"]
    d_sums = (
        2 * (predictions - labels) * {"sum": len(labels), "half": 0.5}.get(bug, 1) / len(labels)
    )
    if bug in ("output", "both"):
        d_sums = d_sums * (1 - predictions**2)

    applied_twice = 1 - np.tanh(hidden) ** 2
    wrong_slopes = {"twice": applied_twice, "both": applied_twice, "no tanh": 1, "relu": hidden > 0}
    d_hidden_sums = d_sums @ net["W2"].T * wrong_slopes.get(bug, 1 - hidden**2)
    return {
        "W2": hidden.T @ d_sums,
        "b2": d_sums.sum(axis=0),
        "W1": inputs.T @ d_hidden_sums,
        "b1": d_hidden_sums.sum(axis=0),
    }


TARGET_LOSS = 0.01


@check_of(
    "inputs",
    "labels",
    mistakes={
        "alike": "all its hidden units have the same weights. Units that start alike get the same "
        "slopes, and so stay alike for ever",
        "blown up": "its weights have grown without limit, as they do when steps are too long, or "
        "do not follow the slopes downhill",
    },
    hint="try more hidden units, more steps or another rate, and watch the loss as it trains",
    points_to_lines=False,
    call_seconds=20,
)
def trained_net(attempt: Attempt) -> None:
    for name, inputs, labels in _tasks():
        where = f"Trained on {name}, with inputs of shape {inputs.shape}:"
        with attempt.running(where), np.errstate(all="ignore"):
            net = attempt.function(inputs.copy(), labels.copy())
        with np.errstate(all="ignore"):
            loss = float(np.mean((_predictions(net, inputs, where) - labels) ** 2))
        if loss < TARGET_LOSS:
            continue
        weights, mistake = np.asarray(net["W1"]), ""
        if not loss < 100:  # NaN too
            mistake = "blown up"
        elif weights.shape[1] > 1 and np.allclose(weights, weights[:, :1]):
            mistake = "alike"
        raise WrongAnswer(
            where, f"ended with a loss of {loss:.3g}", f"under {TARGET_LOSS}", mistake
        )


def _tasks() -> list[tuple[str, Floats, Floats]]:
    """Each is a small game of Nim, with its heaps in binary, and +1 if the mover wins."""
    tasks = []
    for heap_count, bits in (2, 1), (3, 1), (2, 2):
        inputs = np.array(list(product([0.0, 1.0], repeat=heap_count * bits)))
        is_odd = inputs.reshape(len(inputs), heap_count, bits).sum(axis=1) % 2 == 1
        labels = np.where(is_odd.any(axis=1, keepdims=True), 1.0, -1.0)
        tasks.append((f"Nim with {heap_count} heaps of up to {2**bits - 1}", inputs, labels))
    return tasks


def _predictions(net: Any, inputs: Floats, where: str) -> Floats:
    try:
        predictions = np.tanh(inputs @ net["W1"] + net["b1"]) @ net["W2"] + net["b2"]
        return np.reshape(predictions, (len(inputs), 1))
    except (TypeError, ValueError, KeyError, IndexError):
        did = f"returned {describe(net):.200}"
        raise WrongAnswer(where, did, "a dict of W1, b1, W2 and b2 that fit these inputs") from None
