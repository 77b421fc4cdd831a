"""The measurements behind `Special`: how deep it can search, and where a corner opening hurts."""

import random
import time

import ttt

BUDGET = 0.25  # seconds for the slowest move, which leaves room for a machine a few times slower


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


def depths() -> None:
    print("| size | deepest in time | its slowest move | against one ply less (k=4) |\n|-|-|-|-|")
    for size in (3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 19):
        ttt.AlphaBeta(1)(ttt.TicTacToe(size))
        depth, taken = 1, 0.0
        while depth < size * size and (seconds := slowest_move(size, depth + 1)) <= BUDGET:
            depth, taken = depth + 1, seconds
        board, agents = ttt.TicTacToe(size, min(size, 4)), map(ttt.AlphaBeta, (depth, depth - 1))
        result = ttt.match(board, *agents, games=60, opening=2, seed=0)
        low, high = result.interval
        score = f"{result.score:.0%} ({low:.0%} to {high:.0%})"
        print(f"| {size} | {depth} | {taken:.2f} s | {score} |", flush=True)


def fallible(state: ttt.State) -> object:
    return (ttt.Random() if random.random() < 0.1 else ttt.AlphaBeta(2))(state)


def score(state: ttt.TicTacToe) -> tuple[float, float, float]:
    """A searching X's score against an O who looks two plies ahead and slips one move in ten."""
    searcher = ttt.AlphaBeta({3: 9, 4: 5, 5: 4}.get(state.size, 3))
    winners = ttt.simulate(state, 200, searcher, fallible, seed=0).winners
    points = (winners == ttt.X) + (winners == ttt.DRAW) / 2
    return points.mean(), *ttt.interval(points)


def corners() -> None:
    print("\n| size, k | corner | searched opening | solved: corner, best | |\n|-|-|-|-|-|")
    for size, k in [(n, run) for n in range(3, 8) for run in range(3, n + 1)] + [(9, 5)]:
        start = ttt.TicTacToe(size, k)
        corner, searched = score(start.play("a1")), score(start)
        try:
            exact = -ttt.solve(start.play("a1"), seconds=2)[0], ttt.solve(start, seconds=2)[0]
        except TimeoutError:
            exact = None
        hurts = corner[2] < searched[1] or (exact is not None and exact[0] < exact[1])
        shares = " | ".join(f"{n:.0%} ± {(b - a) / 2:.0%}" for n, a, b in (corner, searched))
        print(f"| {size}, {k} | {shares} | {exact or ''} | {'hurts' * hurts} |", flush=True)


if __name__ == "__main__":
    depths()
    corners()
