"""Checks of the parts of tree search: choosing an arm, backing up, and reading the tree."""

import math
from random import Random

from ttt import seeds
from ttt.core.mcts import TreeNode, mcts, playout_result, select_move
from ttt.core.state import Move
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.exercises import check_of

UCB_MISTAKES = {
    "greedy": "there is no bonus for exploring",
    "total": "it uses an arm's total where the rule has its mean",
    "log10": "it takes logarithms to base 10, and not natural ones",
    "no root": "the bonus has no square root",
    "no log": "the bonus uses the number of all the pulls, and not its logarithm",
    "short root": "the square root covers only the logarithm, and must cover the division too",
    "own pulls": "the logarithm is of that arm's pulls, and not of all the pulls together",
}


@check_of(
    "totals",
    "pulls",
    "c",
    mistakes={
        **UCB_MISTAKES,
        "bound": "it returns the highest bound, and not the index of its arm",
    },
    hint="an arm that has never been pulled comes first, and otherwise the highest bound wins",
)
def ucb(attempt: Attempt) -> None:
    compare(attempt, _arms, _next_arm)


def _arms(rng: Random) -> list[Arguments]:
    cases: list[Arguments] = [([1.0, 0.0], [1, 0], 1.0), ([0.0, 3.0, 1.0], [0, 3, 2], 1.0)]
    for arm_count, most_pulls in (2, 4), (2, 30), (3, 8), (4, 30):
        for _ in range(60):
            pulls = [rng.randint(1, most_pulls) for _ in range(arm_count)]
            totals = [round(rng.uniform(-1, 1) * count, 3) for count in pulls]
            c = rng.choice([0.5, 1.4, 3])
            *_, second, first = sorted(upper_bounds(totals, pulls, c))
            cases += [(totals, pulls, c)] if first - second > 1e-4 else []
    return cases


def upper_bounds(totals: list[float], pulls: list[int], c: float, bug: str = "") -> list[float]:
    bounds = []
    for total, count in zip(totals, pulls):
        logs = {"log10": math.log10(sum(pulls)), "no log": sum(pulls), "own pulls": math.log(count)}
        log = logs.get(bug, math.log(sum(pulls)))
        bonuses = {"greedy": 0, "no root": log / count, "short root": math.sqrt(log) / count}
        mean = total if bug == "total" else total / count
        bounds.append(mean + c * bonuses.get(bug, math.sqrt(log / count)))
    return bounds


def _next_arm(totals: list[float], pulls: list[int], c: float, bug: str = "") -> float:
    if 0 in pulls:
        return pulls.index(0)
    bounds = upper_bounds(totals, pulls, c, bug)
    return max(bounds) if bug == "bound" else bounds.index(max(bounds))


Tally = dict[str, float]  # a node's visits and its total


@check_of(
    "path",
    "result",
    mistakes={
        "from root": "the signs are counted from the root, but `result` belongs to the last node. "
        "That comes to the same only when the path has an odd length",
        "no flip": "every node gets the same result, though the players take turns along the path",
        "leaf only": "only the last node is brought up to date",
        "reversed": "the totals are right, but the list comes back in reverse order",
        "no root": "the root is not brought up to date",
    },
    hint="every node gets one more visit, and the result for the player who moved into it",
    planted=("from root",),
)
def update_path(attempt: Attempt) -> None:
    compare(attempt, _paths, _updated_path)


def _paths(rng: Random) -> list[Arguments]:
    cases: list[Arguments] = []
    for length in 1, 2, 3, 4, 5:
        visits = [3 * steps for steps in reversed(range(length))]
        for result in 1, -1, 0:
            path = [{"visits": each, "total": rng.randint(-each, each)} for each in visits]
            cases.append((path, result))
    return cases


def _updated_path(path: list[Tally], result: int, bug: str = "") -> list[Tally]:
    updated = []
    for place, node in enumerate(path):
        from_end = len(path) - 1 - place
        if (bug == "leaf only" and from_end > 0) or (bug == "no root" and place == 0):
            updated.append(node)
        else:
            flips = {"from root": place, "no flip": 0}.get(bug, from_end)
            total = node["total"] + result * (-1) ** flips
            updated.append({"visits": node["visits"] + 1, "total": total})
    return updated[::-1] if bug == "reversed" else updated


@check_of(
    "root",
    mistakes={
        "mean": "it follows the best mean, and not the most visits",
        "total": "it follows the highest total, and not the most visits",
        "fewest": "it follows the fewest visits",
        "first": "it stops after the first move",
    },
    hint="list the moves, from the root down to a node that has no children",
)
def expected_line(attempt: Attempt) -> None:
    compare(attempt, _search_trees, _expected_line)


def _search_trees(rng: Random) -> list[Arguments]:
    roots = []
    with seeds.preserve_rng():
        seeds.reseed(rng.getrandbits(32))
        for simulations in 0, 1, 12, 40, 40, 150, 150:
            roots.append(mcts(TicTacToe(), simulations, playout_result, select_move))
    for root in roots:
        _break_ties(root)
    return [(root,) for root in roots]


def _break_ties(node: TreeNode) -> None:
    """Add visits until no two children of a node have the same number, so one line is right."""
    least_visited_first = sorted(node.children.values(), key=lambda child: child.visits)
    for extra_visits, child in enumerate(least_visited_first):
        child.visits += extra_visits
        _break_ties(child)


def _expected_line(node: TreeNode, bug: str = "") -> list[Move]:
    def rank(move: Move) -> float:
        child = node.children[move]
        ranks = {"mean": child.mean, "total": child.total, "fewest": -child.visits}
        return ranks.get(bug, child.visits)

    if not node.children:
        return []
    move = max(node.children, key=rank)
    return [move] if bug == "first" else [move, *_expected_line(node.children[move], bug)]
