"""The measurements behind `Special`: how deep it can search, and where a corner opening hurts."""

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


def corners(games: int = 600) -> None:
    """X's score after each opening, when both sides search two plies and slip one move in ten."""
    import random

    def fallible(state: ttt.State) -> object:
        return (ttt.Random() if random.random() < 0.1 else ttt.AlphaBeta(2))(state)

    def score(state: ttt.TicTacToe) -> tuple[float, float, float]:
        winners = ttt.simulate(state, games, fallible, fallible, seed=0).winners
        points = (winners == ttt.X) + (winners == ttt.DRAW) / 2
        return points.mean(), *ttt.interval(points)

    print("\n| size, k | corner | centre | solved: corner, best | verdict |\n|-|-|-|-|-|")
    boards = [(size, k) for size in range(3, 8) for k in range(3, size + 1)] + [(9, 5), (9, 9)]
    for size, k in boards:
        start = ttt.TicTacToe(size, k)
        corner, centre = score(start.play("a1")), score(start.play((size // 2, size // 2)))
        try:
            exact = -ttt.solve(start.play("a1"), seconds=3)[0], ttt.solve(start, seconds=3)[0]
        except TimeoutError:
            exact = None
        hurts = corner[2] < centre[1] or (exact is not None and exact[0] < exact[1])
        shares = " | ".join(f"{n:.0%} ± {(high - low) / 2:.0%}" for n, low, high in (corner, centre))
        print(f"| {size}, {k} | {shares} | {exact or ''} | {'hurts' * hurts} |", flush=True)


if __name__ == "__main__":
    depths()
    corners()
