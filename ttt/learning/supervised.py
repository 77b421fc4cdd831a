"""A network fitted to the results of games that have already been played."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ttt.agents import encodings
from ttt.agents.network import Network
from ttt.arena import seeds
from ttt.arguments import whole
from ttt.games.records import Game, Games
from ttt.games.state import DRAW
from ttt.games.tictactoe import TicTacToe
from ttt.learning.learner import Learner
from ttt.progress import progress


def examples(games: Games, encoding: str) -> tuple[Any, Any]:
    """Each distinct position after a move, and how often its games ended in each result."""
    counts: dict[Any, list[int]] = {}
    for moves, repeats in Counter(game.moves for game in games).items():
        states: list[Any] = Game(games.start, moves).states
        winner = states[-1].winner
        for state in states[1:] if winner is not None else []:
            first = encoding == "planes" or encodings.mover_started(state)
            column = 0 if winner == DRAW else 1 if (winner == state.player) == first else 2
            counts.setdefault(state, [0, 0, 0])[column] += repeats
    if not counts:
        raise ValueError("none of these games was played to its end, so there is nothing to learn")
    states = list(counts)
    parts = [states[at : at + 10_000] for at in range(0, len(states), 10_000)]
    x = np.concatenate([encodings.encode(part, encoding).astype(np.uint8) for part in parts])
    return x, np.array(list(counts.values()), np.float32)


def train(
    games: Games,
    *,
    hidden: Sequence[int] = (200, 125, 75, 25),
    epochs: int | None = None,
    seed: int | None = None,
) -> Network:
    """Fit a dense network to predict, from any position in these games, how the game ended.

    It uses the board's symmetries. A tic-tac-toe network gets lesson 08's move rule.
    """
    if not isinstance(games, Games):
        raise TypeError(f"games must come from ttt.simulate or ttt.read_games, not {games!r:.60}")
    encodings.widths(games.start)
    marks = isinstance(games.start, TicTacToe)
    encoding, seed = "one-hot" if marks else "planes", seeds.derive(seeds.settle(seed))
    epochs = epochs if epochs is None else whole("epochs", epochs, 1)
    x, counts = examples(games, encoding)
    seen = counts.sum(axis=1)
    # Common positions count for more, but not in full: the opening would drown the endgame.
    weights = np.sqrt(seen) / np.sqrt(seen).mean()
    epochs = epochs or int(np.clip(600_000 / len(x), 2, 150))
    learner, dice = Learner(games.start, encoding, hidden, 3, seed), np.random.default_rng(seed)
    with progress(epochs, "epochs") as bar:
        for epoch in range(epochs):
            rate = 0.003 * (1 - epoch / epochs)
            learner.teach(x, counts / seen[:, None], weights, 256, rate, dice)
            bar.update()
    return learner.network("win-or-draw" if marks else "expected")
