"""A network fitted to the results of games that have already been played."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ttt.agents.networks.network import Network
from ttt.arena import seeds
from ttt.arguments import whole
from ttt.core.state import CHANCE, DRAW, State
from ttt.games.encodings import Encoding
from ttt.games.network_inputs import encodings_of, usual_encoding
from ttt.games.records import Game, Games
from ttt.games.registry import declaration_of
from ttt.learning.learner import Examples, Learner, hidden_widths
from ttt.progress import progress

BATCH_SIZE = 256
LEARNING_RATE = 0.003  # at the start; it falls evenly to nothing
DRAWN, WON, LOST = range(3)  # the outputs


def train(
    games: Games,
    *,
    hidden: Sequence[int] = (200, 125, 75, 25),
    epochs: int | None = None,
    seed: int | None = None,
) -> Network:
    """Fit a dense network to predict, from any position in these games, how the game ended.

    It uses the symmetries that the game declares.
    """
    if not isinstance(games, Games):
        raise TypeError(f"games must come from ttt.simulate or ttt.read_games, not {games!r:.60}")
    declaration = declaration_of(games.start)
    encoding = usual_encoding(games.start)
    if declaration.supervised_encoding and declaration.inputs is None:
        encoding = encodings_of(games.start)[declaration.supervised_encoding]
    widths = hidden_widths(hidden)
    epochs = None if epochs is None else whole("epochs", epochs, 1)
    seed = seeds.derive(seeds.settle(seed))

    examples = examples_from(games, encoding)
    epochs = epochs or int(np.clip(600_000 / len(examples.inputs), 2, 150))
    learner = Learner(games.start, encoding, widths, outputs=3, seed=seed)
    rng = np.random.default_rng(seed)
    with progress(epochs, "epochs") as bar:
        for epoch in range(epochs):
            learner.teach(examples, BATCH_SIZE, LEARNING_RATE * (1 - epoch / epochs), rng)
            bar.update()
    return learner.network(declaration.supervised_rule)


def examples_from(games: Games, encoding: Encoding) -> Examples:
    """Each distinct position after a move, and the share of its games that ended in each result."""
    results: dict[State, list[int]] = {}
    for moves, repeats in Counter(game.moves for game in games).items():
        game = Game(games.start, moves)
        winner = game.winner
        if winner is None:
            continue
        for state in game.states[1:]:
            if state.player == CHANCE:
                continue
            if winner == DRAW:
                result = DRAWN
            else:
                result = WON if winner == encoding.viewpoint(state) else LOST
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
