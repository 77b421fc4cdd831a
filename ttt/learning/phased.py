"""Fits the weights of the Othello heuristic `phased` to simulated games."""

import random
from typing import Any

import numpy as np

from ttt import heuristics
from ttt.agents.minimax import AlphaBeta
from ttt.arena import seeds
from ttt.games.othello import FEATURES, Othello
from ttt.progress import progress

KNOTS = 7  # each feature has a weight at every tenth move, and slides evenly between them


def fit(rounds: int = 4, games: int = 15_000, seed: int = 0) -> dict[str, list[float]]:
    """Let a heuristic play itself, fit new weights to who won, and go round again with those."""
    heuristic: Any = heuristics.corners
    with seeds.borrowed(), progress(rounds * games, "games") as bar:
        seeds.reseed(seed)
        for _ in range(rounds):
            rows = []
            for _ in range(games):
                rows.append(_game(AlphaBeta(3, heuristic)))
                bar.update()
            weights: dict[str, Any] = _regress(np.concatenate(rows))
            heuristic = heuristics.weighted(**weights)
    return weights


def _game(agent: AlphaBeta) -> Any:
    """A row for each position after a random opening: features, free squares, and the result."""
    state, rows, movers = Othello(), [], []
    for _ in range(random.randint(4, 50)):
        state = state if state.over else state.play(random.choice(state.moves()))
    while not state.over:
        rows.append([*heuristics.features(state, state.player).values(), state._position.room()])
        movers.append(state.player)
        state = state.play(agent(state))
    rows = [[*row, state.utility(mover)] for row, mover in zip(rows, movers)]
    return np.reshape(rows, (-1, len(FEATURES) + 2))


def _regress(rows: Any) -> dict[str, list[float]]:
    """Logistic regression, by Newton's method, so a position's value is its log-odds of a win."""
    figures, room, won = rows[:, :-2], rows[:, -2], (rows[:, -1] + 1) / 2
    # Having the move is worth something too, and more with an odd number of squares left. A
    # search compares positions at one depth, so those two weights are fitted and then dropped.
    figures = np.column_stack([figures, room % 2, 1 - room % 2])
    phase = (1 - room / 60) * (KNOTS - 1)
    shares = np.maximum(0, 1 - abs(phase[:, None] - np.arange(KNOTS)))
    x = (figures[:, :, None] * shares[:, None, :]).reshape(len(rows), -1)
    weights, ridge = np.zeros(x.shape[1]), 10 * np.eye(x.shape[1])
    for _ in range(10):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        curvature = (x.T * (chance * (1 - chance))) @ x + ridge
        weights += np.linalg.solve(curvature, x.T @ (won - chance) - ridge @ weights)
    return dict(zip(FEATURES, weights.reshape(-1, KNOTS).round(4).tolist()))
