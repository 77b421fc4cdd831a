"""How often a review is wrong where it has only estimates, going by the solver."""

import random
from functools import partial
from unittest import mock

import numpy as np

import ttt
from benchmarks.engine import in_two_halves
from tests.own_games import ConnectFour, Pig
from ttt.agents.backend import engine_backend
from ttt.agents.budgets import Budget
from ttt.arena.review import Reviewer


def careless(agent):
    return lambda state: (ttt.Random() if random.random() < 0.15 else agent)(state)


def by_the_solver(solver, state):
    """Give the result for X with perfect play."""
    if state.over:
        return state.utility(ttt.X)
    [margin] = solver.solve(state, Budget()).values.values()
    return np.sign(margin) * (1 if state.player == ttt.X else -1)


def pig_values(goal):
    """Solve Pig, whose positions repeat, by going over every position until no value changes."""
    states = [Pig(goal=goal)]
    values = {states[0]: 0.0}
    for state in states:
        children = {state.play(move) for move in state.moves()} - values.keys()
        values |= {child: child.utility(ttt.X) if child.over else 0.0 for child in children}
        states += children
    below = {state: [state.play(move) for move in state.moves()] for state in states[::-1]}
    for _ in range(100):
        for state, children in below.items():
            combine = {ttt.X: max, ttt.O: min, ttt.CHANCE: lambda each: sum(each) / 6}[state.player]
            if children:
                values[state] = combine([values[child] for child in children])
    return values.__getitem__


# The start; the plies to leave out, which the solver cannot reach; and who plays.
GAMES = {
    "Othello, from 22 free squares": (ttt.Othello(), 38, ttt.AlphaBeta(3)),
    "Isolation, 6×6": (ttt.Isolation(6), 4, ttt.AlphaBeta(4)),
    "tic-tac-toe, 5×5 with k=4": (ttt.TicTacToe(5, 4), 4, ttt.AlphaBeta(3)),
    "Connect Four, 4×5, in Python": (ConnectFour(), 2, ttt.AlphaBeta(3)),
    "Pig to 15, in Python": (Pig(), 0, ttt.Expectimax(3)),
}


def counts(games, seed, name):
    """Review whole games with the solver withheld, and judge the part that it can reach."""
    start, skipped, agent = GAMES[name]
    truth = (
        pig_values(start.goal)
        if isinstance(start, Pig)
        else partial(by_the_solver, engine_backend(start))
    )
    totals = np.zeros(6, int)
    for game in ttt.simulate(start, games, careless(agent), careless(agent), seed):
        with mock.patch.object(Reviewer, "_solve_from_the_end", lambda *_: len(game.moves)):  # noqa: B023
            report = ttt.review(game)
        values = [truth(state) for state in game.states[skipped:]]
        blamed = {mistake.ply for mistake in report.mistakes}
        for ply, (before, after) in enumerate(zip(values, values[1:]), skipped):
            if game.states[ply].player != ttt.CHANCE:
                loss, is_unclear = abs(before - after), ply in report.unclear
                is_missed = loss >= 0.2 and ply not in blamed
                is_false = loss < 1e-9 and ply in blamed
                totals += (
                    1,
                    ply in blamed,
                    is_false,
                    loss >= 0.2,
                    is_missed,
                    is_missed and is_unclear,
                )
    return totals


def errors():
    yield (
        "game",
        "moves",
        "blamed",
        "of those, falsely",
        "true mistakes",
        "of those, missed",
        "but listed as unclear",
    )
    for name in GAMES:
        moves, blamed, false, true, missed, unclear = sum(in_two_halves(counts, 40, name))
        shares = (
            f"{false} ({false / max(blamed, 1):.0%})",
            f"{missed} ({missed / max(true, 1):.0%})",
        )
        yield name, f"{moves:,}", blamed, shares[0], true, shares[1], unclear
