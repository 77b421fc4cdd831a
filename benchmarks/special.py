"""The measurements behind `Special`: how deep it can search, and where a corner opening hurts."""

import random
import time

import ttt
from ttt.formats.moves import with_interval

BUDGET = 0.25  # seconds for the slowest move, which leaves room for a machine a few times slower
RESULTS = {1: "win", 0: "draw", -1: "loss"}


def slowest_move(size: int, depth: int) -> float:
    """Over early positions of every k, in normal and reverse play. It gives up past the budget."""
    worst = 0.0
    for k in range(3, min(size, 7) + 1):
        for reverse in (False, True):
            for game in ttt.simulate(ttt.TicTacToe(size, k, reverse), 2, seed=0):
                for state in game.states[:5]:
                    began = time.process_time()
                    ttt.AlphaBeta(depth)(state)
                    worst = max(worst, time.process_time() - began)
                    if worst > BUDGET:
                        return worst
    return worst


def depths():
    yield "size", "deepest in time", "its slowest move", "against one ply less (k=4)"
    for size in (3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 19):
        ttt.AlphaBeta(1)(ttt.TicTacToe(size))
        depth, taken = 1, 0.0
        while depth < size * size and (seconds := slowest_move(size, depth + 1)) <= BUDGET:
            depth, taken = depth + 1, seconds
        board, agents = ttt.TicTacToe(size, min(size, 4)), map(ttt.AlphaBeta, (depth, depth - 1))
        result = ttt.match(board, *agents, games=60, opening=2, seed=0)
        yield size, depth, f"{taken:.2f} s", with_interval(result.score, *result.interval)


def fallible(state: ttt.State) -> object:
    return (ttt.Random() if random.random() < 0.1 else ttt.AlphaBeta(2))(state)


def score(state: ttt.TicTacToe) -> tuple[float, float, float]:
    """A searching X's score against an O who looks two plies ahead and slips one move in ten."""
    searcher = ttt.AlphaBeta({3: 9, 4: 5, 5: 4}.get(state.size, 3))
    winners = ttt.simulate(state, 200, searcher, fallible, seed=0).winners
    points = (winners == ttt.X) + (winners == ttt.DRAW) / 2
    return points.mean(), *ttt.interval(points)


def with_perfect_play(start: ttt.TicTacToe) -> str:
    try:
        corner, best = -ttt.solve(start.play("a1"), seconds=5)[0], ttt.solve(start, seconds=5)[0]
    except TimeoutError:
        return "not solved"
    return f"{RESULTS[corner]}, {RESULTS[best]}"


def corners():
    yield "size, k", "corner", "searched opening", "with perfect play: corner, best"
    for size, k in [(4, 3), (4, 4), (5, 3), (5, 4), (6, 4), (6, 5), (7, 4), (7, 5), (7, 7), (9, 5)]:
        start = ttt.TicTacToe(size, k)
        scores = [with_interval(*score(state)) for state in (start.play("a1"), start)]
        yield f"{size}, {k}", *scores, with_perfect_play(start)
