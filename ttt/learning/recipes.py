"""How each shipped model is made. `ttt train NAME` runs its recipe."""

import json
import random
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ttt import files, heuristics, seeds
from ttt.agents.layers import sigmoid
from ttt.agents.search import AlphaBeta
from ttt.arena.matches import simulate
from ttt.core.game_loop import random_game
from ttt.core.network import Floats
from ttt.core.state import Heuristic
from ttt.games.othello.bitboard import FEATURES
from ttt.games.othello.game import Othello
from ttt.games.tictactoe import TicTacToe
from ttt.learning.selfplay import self_play
from ttt.learning.supervised import train
from ttt.progress import progress

NAMES = "tictactoe-random", "tictactoe-selfplay", "othello-selfplay", "phased"


def rebuild(name: str, folder: Path, seed: int) -> Path:
    """Make the model from nothing, and say where in `folder` it was saved."""
    folder.mkdir(parents=True, exist_ok=True)
    if name == "phased":
        rows = [f'  "{feature}": {json.dumps(n)}' for feature, n in fit_phased(seed=seed).items()]
        path = folder / "phased.json"
        files.write(path, ("{\n" + ",\n".join(rows) + "\n}\n").encode())
        return path
    checkpoint = folder / f"{name}.checkpoint"
    if name == "tictactoe-random":
        network = train(simulate(TicTacToe(), 10_000, seed=seed), seed=seed)
    elif name == "tictactoe-selfplay":
        network = self_play(TicTacToe(), rounds=100, hidden=(128, 64), seed=seed)
    else:
        network = self_play(
            Othello(),
            rounds=720,
            games=3400,
            hidden=(256, 64, 32),
            explore=0.04,
            endgame=8,
            checkpoint=checkpoint,
            seed=seed,
        )
    path = folder / f"{name}.npz"
    network.save(path)
    checkpoint.unlink(missing_ok=True)
    return path


PHASES = 7  # each feature has a weight at every tenth move, and slides evenly between them


def fit_phased(rounds: int = 4, games: int = 15_000, seed: int = 0) -> dict[str, list[float]]:
    """Let a heuristic play itself, fit new weights to who won, and go round again with those."""
    heuristic: Heuristic = heuristics.corners
    with seeds.preserve_rng(), progress(rounds * games, "games") as bar:
        seeds.reseed(seed)
        for _ in range(rounds):
            rows = []
            for _ in range(games):
                rows.append(_game(AlphaBeta(3, heuristic)))
                bar.update()
            weights = _regress(np.concatenate(rows))
            heuristic = heuristics.weighted(squares=None, name=None, **weights)
    return weights


def _game(agent: AlphaBeta) -> Floats:
    """A row for each position after a random opening: features, free squares, and the result."""
    state: Any
    *_, (_, state) = islice(random_game(Othello()), random.randint(4, 50))
    rows, movers = [], []
    while not state.over:
        rows.append([*heuristics.features(state, state.player).values(), state.empty_count])
        movers.append(state.player)
        state = state.play(agent(state))
    for row, mover in zip(rows, movers):
        row.append(state.utility(mover))
    return np.array(rows, float).reshape(-1, len(FEATURES) + 2)


def _regress(rows: Floats) -> dict[str, list[float]]:
    """Logistic regression, by Newton's method, so a position's value is its log-odds of a win."""
    features, empty_count, won = rows[:, :-2], rows[:, -2], (rows[:, -1] + 1) / 2
    # Having the move is worth something too, and more with an odd number of squares left. A
    # search compares positions at one depth, so those two weights are fitted and then dropped.
    features = np.column_stack([features, empty_count % 2, 1 - empty_count % 2])
    phase = (1 - empty_count / 60) * (PHASES - 1)
    shares = np.maximum(0, 1 - abs(phase[:, None] - np.arange(PHASES)))  # of the two nearest
    inputs = (features[:, :, None] * shares[:, None, :]).reshape(len(rows), -1)

    weights, ridge = np.zeros(inputs.shape[1]), 10 * np.eye(inputs.shape[1])
    for _ in range(10):
        chance = sigmoid(inputs @ weights)
        slope = inputs.T @ (won - chance) - ridge @ weights
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + ridge
        weights += np.linalg.solve(curvature, slope)
    return dict(zip(FEATURES, weights.reshape(-1, PHASES).round(4).tolist()))
