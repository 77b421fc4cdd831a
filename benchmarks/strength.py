"""How well the shipped models play. No seed here was used in making or choosing a model."""

import random

import ttt
from benchmarks.peers import GRhino
from benchmarks.timing import verdict
from tests.helpers import exact_chances
from ttt import heuristics
from ttt.formats.scores import with_interval
from ttt.playing import opponents

OTHELLO, SEED = ttt.Othello(), 7002
HEAD = "match", "games", "won, drawn, lost", "score (95% interval)", "target"


def scored(name, result, target=None):
    record = f"{result.wins}, {result.draws}, {result.losses}"
    goal = f"{target:.0%}, {verdict(result.score >= target)}" if target else ""
    return (
        name,
        f"{len(result.points):,}",
        record,
        with_interval(result.score, *result.interval),
        goal,
    )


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
        yield scored(f"against `{name}`", result, 0.7)


def league():
    def noisy(agent):
        return lambda state: (ttt.Random() if random.random() < 0.1 else agent)(state)

    yield HEAD
    ours = ttt.AlphaBeta(1, ttt.load_network("othello-selfplay").value)
    theirs = ttt.AlphaBeta(1, heuristics.weighted_squares)
    result = ttt.match(OTHELLO, noisy(ours), noisy(theirs), 10_000, 0, SEED)
    yield scored("the League's measure", result, 0.9)


def searching(seconds, endgame):
    network = ttt.load_network("othello-selfplay")
    return ttt.AlphaBeta(None, network.value, seconds, endgame=endgame)


def equal_time():
    yield HEAD
    for seconds, endgame, games in (0.02, 14, 200), (0.1, 16, 100):
        rival = ttt.AlphaBeta(seconds=seconds, endgame=endgame)
        result = ttt.match(OTHELLO, searching(seconds, endgame), rival, games, 6, SEED, workers=2)
        yield scored(f"against `phased`, {seconds} s a move and the solver for both", result, 0.6)


def against_grhino(name, agent, level, games, target):
    yield HEAD
    with GRhino("-l", level) as engine:
        yield scored(name, ttt.match(OTHELLO, agent, engine, games, 6, SEED), target)


def grhino_3():
    return against_grhino("0.1 s a move, against level 3", searching(0.1, 16), 3, 100, 0.6)


def grhino_4():
    return against_grhino("1 s a move, against level 4", searching(1, 20), 4, 40, 0.5)


def grhino_menu():
    agent = opponents.opponent_for(opponents.usual(OTHELLO), OTHELLO)
    return against_grhino("the menu's default, against level 3", agent, 3, 40, 0.5)
