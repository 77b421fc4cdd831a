"""The check of Monte Carlo tree search.

The verdict comes from games in which right answers are all but sure to agree. The cause comes from
watching where the simulations go, in games too long for a tree to hold.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random

from ttt.core.state import Move, O, State, X
from ttt.formats.moves import square_name
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_legal_move
from ttt_classroom.sheets.positions import any_of, random_positions, true_value
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode, leaves, start_puzzle

SIMULATIONS = 600
LONG = 14  # plies


@check_of(
    "state",
    "simulations",
    mistakes={
        "blind": "its selection takes no notice of the results: a move that always loses gets as "
        "many simulations as one that always wins. The bandit rule must choose",
        "wrong side": "results are backed up for the wrong side. A node's total must be for the "
        "player who moved into it",
        "one side": "results are always counted for X, even when it is O who chooses",
        "parity": "a result's sign depends on how long the game lasted, so it is counted for "
        "whoever moves at the end, and not for each node's own player",
        "helpful": "the opponent chooses what is best for you. The sign must flip at every ply",
        "flat": "the opponent never learns. The tree must grow below the root, with the bandit "
        "rule choosing at every node",
        "leaf only": "later results never reach a move at the root, which keeps the score from its "
        "first simulation. Every node on the path must be brought up to date",
        "greedy": "after one bad result it never tries a move again, so there is no bonus for "
        "exploring, or it is too small to count",
        "draws": "it counts a draw the same as a loss",
        "endings": "it is sound until its tree reaches the end of a game. A simulation "
        "that comes to "
        "a finished position must still back up that result, for the right side",
        "final": "its simulations find the best move, but it then returns another. Return the "
        "root's most visited move",
        "budget": "it searches beyond its budget. One simulation follows one path",
    },
    hint="follow one simulation by hand, and check whose side each node's total is from",
)
def mcts(attempt: Attempt) -> None:
    for state, best_moves in attempt.cases(_positions):
        if isinstance(state, Puzzle):
            state = start_puzzle(state.node, state.player)  # which no cache has met
        move = as_legal_move(attempt, attempt(state, SIMULATIONS), state)
        if move not in best_moves:
            expected = any_of(best_moves)
            ends_at_once = all(state.play(each).over for each in state.moves())
            mistake, seen = _Watcher(attempt).mistake(if_sound="endings" if ends_at_once else "")
            did = f"played {square_name(move)}"
            raise WrongAnswer((state, SIMULATIONS), did, expected, mistake, seen)
    _require_budget_kept(attempt)
    _require_steady_choice(attempt)
    _require_right_side_in_long_games(attempt)


def _positions(rng: Random) -> Iterator[tuple[State, list[Move]]]:
    win, draw = leaves(1, 0)
    one_reply_in_five_blunders = PuzzleNode(leaves(-1, -1, -1, -1, 1))
    one_reply_in_five_refutes = PuzzleNode(leaves(1, 1, 1, 1, -1))
    hidden_win = PuzzleNode([PuzzleNode(leaves(-1, -1, 1))])
    best_and_others = [
        [win, *leaves(-1, 0)],
        [draw, *leaves(-1, -1)],
        [draw, one_reply_in_five_blunders],
        [draw, one_reply_in_five_refutes],
        [hidden_win, draw],
    ]
    for children in best_and_others:
        for player, order in (X, children), (O, children[::-1]), (rng.choice([X, O]), children):
            yield start_puzzle(PuzzleNode(order), player), [(0, order.index(children[0]))]

    for state in random_positions(TicTacToe(), rng, 6, most_empty=4):
        values = {move: -true_value(state.play(move)) for move in state.moves()}
        yield state, [move for move in values if values[move] == max(values.values())]


def _long_game(end: PuzzleNode, plies: int = LONG) -> PuzzleNode:
    """A game that comes to that end whatever is played."""
    return PuzzleNode([_long_game(end, plies - 1)] * 3) if plies else end


def _require_right_side_in_long_games(attempt: Attempt) -> None:
    """Only here must a result come from a playout, since the tree holds all of a small game."""
    for player, plies, other_plies in (X, LONG, LONG), (O, LONG + 1, LONG + 1), (O, LONG, LONG + 1):
        win, loss = leaves(1, -1)
        root = PuzzleNode([_long_game(loss, other_plies), _long_game(win, plies), _long_game(loss)])
        state = start_puzzle(root, player)
        where = f"In a game of about {LONG} plies, where b1 always wins and the others always lose:"
        with attempt.running(where):
            answer = attempt.function(state, SIMULATIONS // 3)
        move = as_legal_move(attempt, answer, state)
        if move != state.moves()[1]:
            mistake, seen = _Watcher(attempt).mistake()
            raise WrongAnswer(where, f"played {square_name(move)}", "b1", mistake, seen)


def _require_steady_choice(attempt: Attempt) -> None:
    """The search goes on exploring, but its answer must not depend on just when it stops."""
    for simulations in range(25, 60):
        state = start_puzzle(PuzzleNode(leaves(0, 1, 0)), X)
        move = as_legal_move(attempt, attempt(state, simulations), state)
        if move != state.moves()[1]:
            did, seen = f"played {square_name(move)}", f"it is right with {SIMULATIONS} simulations"
            mistake, _ = _Watcher(attempt).mistake(if_sound="final")
            raise WrongAnswer((state, simulations), did, "b1", mistake, seen)


def _require_budget_kept(attempt: Attempt) -> None:
    simulations = 20
    state = start_puzzle(_long_game(PuzzleNode()), X)
    moves_allowed = 6 * simulations * LONG  # a right answer may play a move more than once
    where = f"In {simulations} simulations of a game that is {LONG} plies long:"

    def count_moves(_: PuzzleNode) -> None:
        if len(state.log.visited) > moves_allowed:
            did = f"made over {moves_allowed:,} moves"
            raise WrongAnswer(where, did, f"about {simulations * LONG}", "budget")

    state.log.on_visit = count_moves
    with attempt.running(where):
        attempt.function(state, simulations)


class _Watcher:
    """Counts how many of an answer's simulations come to each end of a long game."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt

    def mistake(self, if_sound: str = "") -> tuple[str, str]:
        """The key of the mistake, if one is singled out, and what was seen."""
        if not self._attempt.explains:
            return "", ""
        try:
            found = self._at_the_root() or self._over_time() or self._below_the_root()
            return found or self._with_draws() or (if_sound, "")
        except (WrongAnswer, ZeroDivisionError):  # it crashed, or it finished no games
            return "", ""

    def _run(self, state: Puzzle, simulations: int = 300) -> tuple[Counter[PuzzleNode], object]:
        answer = self._attempt(state, simulations)
        return Counter(node for node in state.log.visited if not node.children), answer

    def _at_the_root(self) -> tuple[str, str] | None:
        shares, returns_the_winner = [], []
        for player, plies in (X, LONG), (X, LONG + 1), (O, LONG), (O, LONG + 1):
            win, *losses = leaves(1, -1, -1)
            children = [_long_game(end, plies) for end in (losses[0], win, losses[1])]
            ends, answer = self._run(start_puzzle(PuzzleNode(children), player))
            shares.append(ends[win] / ends.total())
            returns_the_winner.append(answer == (0, 1))

        spread = " to ".join(dict.fromkeys([f"{min(shares):.0%}", f"{max(shares):.0%}"]))
        seen = f"where one move in three always wins, that move gets {spread} of the simulations"
        if all(0.2 < share < 0.47 for share in shares):
            return "blind", seen
        if all(share > 0.6 for share in shares):
            return None if all(returns_the_winner) else self._over_time() or ("final", seen)
        avoided = "".join("-" if share < 0.15 else "+" if share > 0.6 else "?" for share in shares)
        patterns = {"----": "wrong side", "++--": "one side", "+-+-": "parity", "-+-+": "parity"}
        return patterns.get(avoided, ""), seen

    def _over_time(self) -> tuple[str, str] | None:
        if self._share_after_a_change(first=1, later=-1) > 0.9:
            return (
                "leaf only",
                "a move that wins at first, and then always loses, stays its favourite",
            )
        if self._share_after_a_change(first=-1, later=1) < 0.04:
            return "greedy", "a move that loses at first, and would then always win, is given up"
        return None

    def _share_after_a_change(self, first: int, later: int) -> float:
        """Of the simulations, for a move whose result soon changes. The other draws."""
        changing, draw = leaves(first, 0)
        state = start_puzzle(PuzzleNode([_long_game(changing, 70), _long_game(draw, 70)]), X)
        times_reached = 0

        def change(node: PuzzleNode) -> None:
            nonlocal times_reached
            times_reached += node is changing
            changing.result = first if times_reached <= 2 else later  # one may be the root's

        state.log.on_visit = change
        ends, _ = self._run(state, 60)  # too few for even the narrowest tree to reach the end
        return ends[changing] / ends.total()

    def _below_the_root(self) -> tuple[str, str] | None:
        blunder, refutation = leaves(1, -1)
        moves = [PuzzleNode([_long_game(blunder), _long_game(refutation)]) for _ in range(2)]
        ends, _ = self._run(start_puzzle(PuzzleNode(moves), X))
        share = ends[refutation] / ends.total()
        seen = f"where one reply in two always wins, the opponent tries it {share:.0%} of the time"
        if share < 0.25:
            return "helpful", seen
        return ("flat", seen) if 0.38 < share < 0.62 else None

    def _with_draws(self) -> tuple[str, str] | None:
        draw, loss = leaves(0, -1)
        ends, _ = self._run(start_puzzle(PuzzleNode([_long_game(draw), _long_game(loss)]), X))
        share = ends[draw] / ends.total()
        seen = (
            f"a move that always draws gets {share:.0%} of the simulations, beside one that loses"
        )
        return ("draws" if share > 0.4 else "", seen) if share < 0.6 else None
