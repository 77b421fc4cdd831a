"""Checks of bandits and tree search, on games in which right answers are all but sure to agree."""

import math
from dataclasses import dataclass

from ttt.agents.mcts import MCTS
from ttt.classroom.attempt import Attempt
from ttt.classroom.comparison import as_legal_move, compare
from ttt.classroom.diagnosis import WrongAnswer
from ttt.classroom.exercises import exercise
from ttt.classroom.positions import random_positions, true_value
from ttt.classroom.puzzles import CallLog, Puzzle, PuzzleNode, leaves, parent_of
from ttt.core.mcts import TreeNode
from ttt.core.state import Move, O, X
from ttt.formats.moves import listed, square_name
from ttt.games.tictactoe import TicTacToe

SIMULATIONS = 600
WRONG_SIDE = (
    "results are backed up for the wrong side. A node's total must be for the player who moved "
    "into it, so the sign flips at every ply"
)


@exercise("totals", "pulls", "c")
def ucb(attempt: Attempt) -> None:
    def reference(totals: list[float], pulls: list[int], c: float, bug: str = "") -> int:
        if 0 in pulls:
            return pulls.index(0)
        log_pulls = math.log10(sum(pulls)) if bug == "log10" else math.log(sum(pulls))

        def upper_bound(arm: int) -> float:
            mean = totals[arm] if bug == "total" else totals[arm] / pulls[arm]
            bonus = 0 if bug == "greedy" else c * math.sqrt(log_pulls / pulls[arm])
            return mean + bonus

        return max(range(len(pulls)), key=upper_bound)

    rng = attempt.rng
    cases = [([1.0, 0.0], [1, 0], 1.0)]  # an arm that has never been pulled
    for arm_count in 2, 3, 4:
        for _ in range(60):
            pulls = [rng.randint(1, 30) for _ in range(arm_count)]
            totals = [round(rng.random() * count, 3) for count in pulls]
            exploration = rng.choice([0.5, 1.4, 3])
            cases.append((totals, pulls, exploration))
    mistakes = {
        "greedy": "there is no bonus for exploring",
        "total": "it uses an arm's total where the rule has its mean",
        "log10": "it takes logarithms to base 10, and not natural ones",
    }
    hint = "the bound is mean + c × sqrt(ln(all pulls) / pulls)"
    compare(attempt, cases, reference, mistakes, hint)


@exercise("state", "simulations")
def mcts(attempt: Attempt) -> None:
    for choice in _revealing_choices():
        for player in X, O, X, O:
            _require_best_choice(attempt, choice, player)
    _require_budget_kept(attempt)
    _require_perfect_endings(attempt)


@dataclass
class _Choice:
    """The moves at the root of a made-up game, as the nodes that they lead to."""

    best: PuzzleNode
    others: list[PuzzleNode]
    cause: str  # the mistake that choosing one of the others points to


def _revealing_choices() -> list[_Choice]:
    win, draw = leaves(1, 0)
    one_reply_in_five_blunders = parent_of(leaves(-1, -1, -1, -1, 1))
    one_reply_in_five_refutes = parent_of(leaves(1, 1, 1, 1, -1))
    hidden_win = parent_of([parent_of(leaves(1, -1, -1))])

    wrong_playout = f"a playout's {WRONG_SIDE}"
    shallow_tree = (
        "the opponent never learns: the tree must grow below the root, with the bandit rule "
        "choosing at every node, and not explore so much that it is random"
    )
    no_exploration = (
        "it gives up on a move after one bad result: the exploration bonus is missing or "
        "tiny, or the rule uses a total where it should use a mean"
    )
    return [
        _Choice(win, leaves(-1, 0), WRONG_SIDE),
        _Choice(draw, leaves(-1, -1), "a draw is scored as a loss"),
        _Choice(draw, [one_reply_in_five_blunders], WRONG_SIDE),
        _Choice(_long_game(1, plies=12), [_long_game(-1, plies=12)], wrong_playout),
        _Choice(_long_game(1, plies=13), [_long_game(-1, plies=13)], wrong_playout),
        _Choice(_long_game(1, plies=13), [_long_game(-1, plies=12)], wrong_playout),
        _Choice(draw, [one_reply_in_five_refutes], shallow_tree),
        _Choice(hidden_win, [draw], no_exploration),
    ]


def _long_game(result: int, plies: int) -> PuzzleNode:
    """A game that ends that way whatever is played, and is too long for a tree to hold."""
    node = PuzzleNode(result=result)
    for _ in range(plies):
        node = parent_of([node, node])
    return node


def _require_best_choice(attempt: Attempt, choice: _Choice, player: int) -> None:
    children = [choice.best, *choice.others]
    shuffled = attempt.rng.sample(children, len(children))
    state = Puzzle(parent_of(shuffled), player, CallLog(player))
    best_move = state.moves()[shuffled.index(choice.best)]

    move = as_legal_move(attempt, attempt(state, SIMULATIONS), state)
    if move != best_move:
        did = f"played {square_name(move)}"
        raise WrongAnswer(attempt.describe_call(), did, square_name(best_move), choice.cause)


def _require_budget_kept(attempt: Attempt) -> None:
    simulations, plies = 20, 15
    root = parent_of([_long_game(0, plies - 1), _long_game(0, plies - 1)])
    state = Puzzle(root, X, CallLog(X))
    attempt(state, simulations)

    moves_made = len(state.log.visited)
    moves_allowed = 4 * simulations * plies  # a right answer may play a move more than once
    if moves_made > moves_allowed:
        did = f"made {moves_made:,} moves in {simulations} simulations of a game {plies} plies long"
        raise WrongAnswer("", did, "one path for each simulation", "it searches beyond its budget")


def _require_perfect_endings(attempt: Attempt) -> None:
    for state in random_positions(TicTacToe(), attempt.rng, 12, most_empty=4):
        chosen = as_legal_move(attempt, attempt(state, SIMULATIONS), state)
        values = {move: -true_value(state.play(move)) for move in state.moves()}
        best_value = max(values.values())
        if values[chosen] < best_value:
            best_moves = [move for move in values if values[move] == best_value]
            did = f"played {square_name(chosen)}"
            cause = "it works on made-up games but not here; follow one simulation by hand"
            raise WrongAnswer(attempt.describe_call(), did, listed(best_moves), cause)


@exercise("root")
def expected_line(attempt: Attempt) -> None:
    def reference(node: TreeNode, bug: str = "") -> list[Move]:
        if not node.children:
            return []

        def rank(move: Move) -> float:
            child = node.children[move]
            return child.mean if bug == "mean" else child.visits

        best_move = max(node.children, key=rank)
        if bug == "first":
            return [best_move]
        return [best_move] + reference(node.children[best_move], bug)

    cases = []
    for simulations in 1, 12, 40, 40, 150, 150, 400:
        root = MCTS(simulations).tree(TicTacToe())
        _break_ties(root)
        cases.append((root,))
    mistakes = {"mean": "it follows the best mean, not the most visits", "first": "it stops early"}
    hint = "follow the most visited child until there is none"
    compare(attempt, cases, reference, mistakes, hint)


def _break_ties(node: TreeNode) -> None:
    """Add visits until no two children of a node have the same number, so one line is right."""
    least_visited_first = sorted(node.children.values(), key=lambda child: child.visits)
    for extra_visits, child in enumerate(least_visited_first):
        child.visits += extra_visits
        _break_ties(child)
