"""How well the shipped models play. No seed here was used in making or choosing a model."""

import random
from itertools import pairwise

import numpy as np

import ttt
from benchmarks.peers import GRhino
from tests.helpers import exact_chances
from ttt import heuristics
from ttt.formats.moves import with_interval

OTHELLO, SEED = ttt.Othello(), 7002
HEAD = "match", "games", "won, drawn, lost", "score (95% interval)"


def scored(name, *parts):
    """A row for a match, which may have been played in several parts."""
    points = np.concatenate([part.points for part in parts])
    record = ", ".join(str((points == each).sum()) for each in (1, 0.5, 0))
    interval = ttt.interval(points.reshape(-1, 2).mean(axis=1))
    return name, f"{len(points):,}", record, with_interval(points.mean(), *interval)


def tictactoe():
    yield "network", "moving first: won, lost", "moving second: won, lost", "blunders in 4,520"
    for name in ("tictactoe-random", "tictactoe-selfplay"):
        network, start = ttt.load_network(name), ttt.TicTacToe()
        chances = {side: exact_chances(start, network, side) for side in (ttt.X, ttt.O)}
        cells = [f"{each[side]:.2%}, {each[3 - side]:.2%}" for side, each in chances.items()]
        yield f"`{name}`", *cells, len(ttt.audit(start, network).blunders)


def phased():
    yield HEAD
    for name in ("discs", "mobility", "discs_and_moves", "weighted_squares", "corners"):
        rival = ttt.AlphaBeta(4, getattr(heuristics, name))
        games = 2000 if name == "corners" else 400
        result = ttt.match(OTHELLO, ttt.AlphaBeta(4), rival, games, 6, SEED)
        yield scored(f"against `{name}`", result)


def grhino():
    yield HEAD
    with GRhino("-l", 3) as rival:
        result = ttt.match(OTHELLO, ttt.Engine(0.02), rival, 60, 6, SEED)
    yield scored("`Engine(0.02)` against level 3", result)


def calibration():
    """Do positions that the network values at 0.5 really bring an average result of 0.5?"""
    yield "the network's value", "positions", "their mean value", "mean result (95% interval)"
    network, player = ttt.load_network("othello-selfplay"), ttt.Engine(None, depth=2)
    rng, values, results = random.Random(SEED), [], []
    for game in ttt.match(OTHELLO, player, player, 4000, 10, SEED).games[::2]:  # pairs are alike
        state = rng.choice(game.states[10:-1] or game.states[:1])
        leader = max((ttt.X, ttt.O), key=lambda side: network.value(state, side))
        values.append(network.value(state, leader))
        results.append(game.states[-1].utility(leader))
    values, results = np.array(values), np.array(results)
    for low, high in pairwise([0, 0.25, 0.5, 0.75, 1]):
        chosen = (low < values) & (values <= high)
        least, most = (2 * end - 1 for end in ttt.interval((results[chosen] + 1) / 2))
        found = f"{results[chosen].mean():.2f} ({least:.2f} to {most:.2f})"
        yield f"{low} to {high}", chosen.sum(), f"{values[chosen].mean():.2f}", found
