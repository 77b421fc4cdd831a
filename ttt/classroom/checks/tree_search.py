"""Checks of bandits and tree search, on games in which right answers are all but sure to agree."""

import math
from typing import Any

from ttt.agents.mcts import MCTS
from ttt.classroom.attempt import Attempt, Wrong, compare, exercise
from ttt.classroom.checks.search import legal
from ttt.classroom.puzzles import Log, Puzzle, Spot, fork, positions, true_value
from ttt.core.state import O, X
from ttt.formats.moves import listed, square_name
from ttt.games.tictactoe import TicTacToe

WRONG_SIDE = (
    "results are backed up for the wrong side. A node's total must be for the player who moved "
    "into it, so the sign flips at every ply"
)


@exercise("totals", "pulls", "c")
def ucb(attempt: Attempt) -> None:
    def right(totals: Any, pulls: Any, c: float, bug: str = "") -> int:
        if 0 in pulls:
            return pulls.index(0)
        log = math.log10 if bug == "log10" else math.log
        bonuses = [0 if bug == "greedy" else c * math.sqrt(log(sum(pulls)) / n) for n in pulls]
        means = [total if bug == "total" else total / n for total, n in zip(totals, pulls)]
        return max(range(len(pulls)), key=lambda arm: means[arm] + bonuses[arm])

    dice, cases = attempt.dice, [([1.0, 0.0], [1, 0], 1.0)]
    for arms in sorted([2, 3, 4] * 60):
        pulls = [dice.randint(1, 30) for _ in range(arms)]
        cases.append(
            ([round(dice.random() * n, 3) for n in pulls], pulls, dice.choice([0.5, 1.4, 3]))
        )
    mistakes = {
        "greedy": "there is no bonus for exploring",
        "total": "it uses an arm's total where the rule has its mean",
        "log10": "it takes logarithms to base 10, and not natural ones",
    }
    compare(attempt, cases, right, mistakes, "the bound is mean + c × sqrt(ln(all pulls) / pulls)")


def _long(result: int, plies: int) -> Spot:
    """A game that ends that way whatever is played, and is too long for a tree to hold."""
    spot = Spot(result=result)
    for _ in range(plies):
        spot = fork([spot, spot])
    return spot


@exercise("state", "simulations")
def mcts(attempt: Attempt) -> None:
    def end(*results: int) -> list[Spot]:
        return [Spot(result=result) for result in results]

    draw = Spot(result=0)
    trials = [  # the best move, the other moves, and what choosing one of those points to
        (Spot(result=1), end(-1, 0), WRONG_SIDE),
        (draw, end(-1, -1), "a draw is scored as a loss"),
        (draw, [fork(end(-1, -1, -1, -1, 1))], WRONG_SIDE),
        (_long(1, 12), [_long(-1, 12)], f"a playout's {WRONG_SIDE}"),
        (_long(1, 13), [_long(-1, 13)], f"a playout's {WRONG_SIDE}"),
        (_long(1, 13), [_long(-1, 12)], f"a playout's {WRONG_SIDE}"),
        (
            draw,
            [fork(end(1, 1, 1, 1, -1))],
            "the opponent never learns: the tree must grow below the root, with the bandit rule "
            "choosing at every node, and not explore so much that it is random",
        ),
        (
            fork([fork(end(1, -1, -1))]),
            [draw],
            "it gives up on a move after one bad result: the exploration bonus is missing or "
            "tiny, or the rule uses a total where it should use a mean",
        ),
    ]
    for best, others, cause in trials:
        for player in (X, O, X, O):
            options = attempt.dice.sample([best, *others], len(others) + 1)
            state = Puzzle(root := fork(options), player, Log(player))
            move = legal(attempt, attempt(state, 600), state)
            if root.children[move] is not best:
                right = square_name((0, options.index(best)))
                raise Wrong(attempt.where(), f"played {square_name(move)}", right, cause)

    state = Puzzle(fork([_long(0, 14), _long(0, 14)]), X, Log(X))
    attempt(state, 20)
    if (plays := len(state.log.played)) > 20 * 15 * 4:
        did = f"made {plays:,} moves in 20 simulations of a game 15 plies long"
        raise Wrong("", did, "one path for each simulation", "it searches beyond its budget")

    for board in positions(TicTacToe(), attempt.dice, 12, most_room=4):
        move = legal(attempt, attempt(board, 600), board)
        values = {each: -true_value(board.play(each)) for each in board.moves()}
        if values[move] < max(values.values()):
            right = listed(m for m in values if values[m] == max(values.values()))
            cause = "it works on made-up games but not here; follow one simulation by hand"
            raise Wrong(attempt.where(), f"played {square_name(move)}", right, cause)


@exercise("root")
def expected_line(attempt: Attempt) -> None:
    def right(node: Any, bug: str = "") -> list[Any]:
        if not node.children:
            return []
        rank = {"mean": lambda n: n.total / n.visits}.get(bug, lambda n: n.visits)
        move = max(node.children, key=lambda m: rank(node.children[m]))
        return [move] + ([] if bug == "first" else right(node.children[move], bug))

    def untie(node: Any) -> Any:
        for extra, child in enumerate(sorted(node.children.values(), key=lambda n: n.visits)):
            child.visits += extra
            untie(child)
        return node

    cases = [(untie(MCTS(n).tree(TicTacToe())),) for n in (1, 12, 40, 40, 150, 150, 400)]
    mistakes = {"mean": "it follows the best mean, not the most visits", "first": "it stops early"}
    compare(attempt, cases, right, mistakes, "follow the most visited child until there is none")
