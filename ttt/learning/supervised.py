"""A network fitted to the results of games that have already been played."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt import seeds
from ttt.agents.network import Network, title_of
from ttt.arguments import whole
from ttt.core.state import CHANCE, DRAW, State
from ttt.games.base import BitboardGame
from ttt.games.declaration import require_no_secrets
from ttt.games.encodings import DECLARED, Encoding, Inputs, encodings_of, usual_encoding
from ttt.games.records import Game, Games
from ttt.imports import late_import
from ttt.progress import progress


class Examples(NamedTuple):
    """A row of each for every position."""

    inputs: Inputs
    targets: NDArray[np.float32]  # what the outputs should be
    importance: NDArray[np.float32]  # how much the position counts in the loss


def hidden_widths(hidden: object) -> list[int]:
    """A `hidden=` argument, checked."""
    if isinstance(hidden, str) or not isinstance(hidden, Iterable):
        raise TypeError(
            "hidden must be a list with a width for each hidden layer, such as [64] or [128, 32], "
            f"not {hidden!r}"
        )
    return [whole("a hidden layer's width", width, 1, 4096) for width in hidden]


BATCH_SIZE = 256
LEARNING_RATE = 0.003  # at the start; it falls evenly to nothing
DRAWN, WON, LOST = range(3)  # the outputs


def train(
    games: Iterable[Game],
    *,
    hidden: Sequence[int] = (200, 125, 75, 25),
    epochs: int | None = None,
    seed: int | None = None,
) -> Network:
    """Fit a dense network to predict, from any position in these games, how the game ended.

    It uses the symmetries that the game declares.
    """
    listed = games if isinstance(games, Games) or not isinstance(games, Iterable) else list(games)
    if not isinstance(listed, Sequence) or not listed or not isinstance(listed[0], Game):
        raise TypeError(f"games must be a list of games, as ttt.simulate gives, not {games!r:.60}")
    start = listed[0].start
    require_no_secrets(start)
    encoding, rule = usual_encoding(start), "expected"
    if isinstance(start, BitboardGame) and encoding is not DECLARED:
        encoding, rule = encodings_of(start)[start.SUPERVISED[0]], start.SUPERVISED[1]
    widths = hidden_widths(hidden)
    epochs = None if epochs is None else whole("epochs", epochs, 1)
    seed = seeds.derive(seeds.resolve_seed(seed))

    examples = examples_from(listed, encoding)
    epochs = epochs or int(np.clip(600_000 / len(examples.inputs), 2, 150))
    learner = late_import("ttt.learning.learner").Learner(
        start, encoding, widths, outputs=3, seed=seed
    )
    rng = np.random.default_rng(seed)
    with progress(epochs, "epochs") as bar:
        for epoch in range(epochs):
            learner.teach(examples, BATCH_SIZE, LEARNING_RATE * (1 - epoch / epochs), rng)
            bar.update()
    return learner.network(rule)


def examples_from(games: Sequence[Game], encoding: Encoding) -> Examples:
    """Each distinct position after a move, and the share of its games that ended in each result."""
    results: dict[State, list[int]] = {}
    repeated = Counter(games)
    kinds = {title_of(start) for start in {game.start for game in repeated}}
    if len(kinds) > 1:
        raise ValueError(f"a network learns one game, but these are {' and '.join(sorted(kinds))}")
    for played, repeats in repeated.items():
        game = replace(played)  # so that its states are not kept
        winner = game.winner
        if winner is None:
            continue
        for state in game.states[1:]:
            if state.player != CHANCE:
                result = {DRAW: DRAWN, encoding.viewpoint(state): WON}.get(winner, LOST)
                results.setdefault(state, [0, 0, 0])[result] += repeats
    if not results:
        raise ValueError("none of these games was played to its end, so there is nothing to learn")

    states = list(results)
    parts = [states[first : first + 10_000] for first in range(0, len(states), 10_000)]
    inputs = np.concatenate([encoding.encode(part) for part in parts])
    counts = np.array(list(results.values()), np.float32)
    seen = counts.sum(axis=1)
    # Common positions count for more, but not in full: the opening would drown the endgame.
    importance = np.sqrt(seen) / np.sqrt(seen).mean()
    return Examples(inputs, counts / seen[:, None], importance)
