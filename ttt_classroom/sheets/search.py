"""Checks of minimax and alpha-beta. They judge the move, and never the order of the search."""

from random import Random

from ttt.core.state import Move, State, X
from ttt.formats.moves import square_name
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import FIXED_SEED, Attempt
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_legal_move
from ttt_classroom.sheets.puzzles import full_tree, start_puzzle
from ttt_classroom.sheets.search_diagnosis import OBSERVED, STALE, SearchCheck
from ttt_classroom.sheets.search_pictures import explored_trees
from ttt_classroom.sheets.search_reference import (
    ANY_SEARCH,
    COUNTING_PLIES,
    NOT_ZERO_SUM,
    TO_A_DEPTH,
    ReferenceSearch,
)


@check_of(
    "state",
    mistakes=ANY_SEARCH | OBSERVED,
    hint="each player takes whatever is best for them. Work this tree by hand, from the bottom up",
)
def minimax(attempt: Attempt) -> None:
    SearchCheck(attempt, ReferenceSearch()).run()


@check_of(
    "state",
    mistakes=ANY_SEARCH | OBSERVED | COUNTING_PLIES,
    hint="both players prefer a quick win to a slow one, and a slow loss to a quick one",
)
def quickest_win(attempt: Attempt) -> None:
    SearchCheck(attempt, ReferenceSearch(win_value=100, cost_per_ply=1)).run()


@check_of(
    "state",
    "depth",
    "heuristic",
    mistakes=ANY_SEARCH | OBSERVED | TO_A_DEPTH | STALE | NOT_ZERO_SUM,
    hint="a win outranks any guess, and the heuristic is always asked about the player at the root",
)
def depth_limited(attempt: Attempt) -> None:
    SearchCheck(attempt, ReferenceSearch(win_value=1e9, heuristic_scale=10_000)).run()


@check_of(
    "state",
    "depth",
    "heuristic",
    mistakes={
        **ANY_SEARCH,
        **OBSERVED,
        **TO_A_DEPTH,
        **STALE,
        "no pruning": "nothing is ever pruned",
    },
    hint="to see which leaves your search visits, add `draw=True` to the check",
    draw_search=explored_trees,
)
def alphabeta(attempt: Attempt) -> None:
    reference = ReferenceSearch()
    SearchCheck(attempt, reference).run()

    depth, move_count = 6, 4
    state = start_puzzle(full_tree(Random(FIXED_SEED), depth, move_count), X)
    where = f"On a tree {depth} plies deep, with {move_count} moves at each:"
    with attempt.running(where):
        attempt.function(state, depth, reference.heuristic)
    leaves = state.node.nodes_at(depth)
    evaluated = leaves & set(state.log.evaluated)
    if len(evaluated) > 0.75 * len(leaves):
        did = f"chose good moves, but evaluated {len(evaluated):,} of the {len(leaves):,} leaves"
        expected = "three quarters of them at most. Alpha-beta needs far fewer"
        raise WrongAnswer(where, did, expected, "no pruning" if evaluated == leaves else "")


@check_of(
    "state",
    "best_at",
    "out_of_time",
    mistakes={
        "no fallback": "it has no move ready for when not even the first search finishes",
        "unfinished": "the None from the search that ran out of time replaces the move that it had",
        "same depth": "the depth never goes up",
        "from zero": "it starts at depth 0, where there is no move to choose",
        "first": "it stops after its first search, though there is time for more",
    },
    hint="search to depth 1, 2, 3 and so on, and keep the move from the deepest that finished",
)
def deepening(attempt: Attempt) -> None:
    for searches_allowed in 3, 1, 6, 0:
        _check_deepening(attempt, _Clock(searches_allowed, is_up_at_once=False))
    _check_deepening(attempt, _Clock(0, is_up_at_once=True))


class _Clock:
    """Pretends that there is time for so many searches, and that it runs out during the next."""

    def __init__(self, searches_allowed: int, is_up_at_once: bool) -> None:
        self.searches_allowed, self.is_up_at_once = searches_allowed, is_up_at_once
        self.depths: list[int] = []

    def best_at(self, state: State, depth: int) -> Move | None:
        self.depths.append(depth)
        if len(self.depths) > self.searches_allowed + 1:
            raise RuntimeError("best_at was called after time was up; ask out_of_time()")
        return None if self.out_of_time() else self.move_at(state, len(self.depths))

    def out_of_time(self) -> bool:
        return self.is_up_at_once or len(self.depths) > self.searches_allowed

    def move_at(self, state: State, depth: int) -> Move:
        return state.moves()[depth * 7 % 16]


def _check_deepening(attempt: Attempt, clock: _Clock) -> None:
    state, allowed = TicTacToe(4), clock.searches_allowed
    where = f"With time for {allowed} {'search' if allowed == 1 else 'searches'} to finish:"
    with attempt.running(where):
        answer = attempt.function(state, clock.best_at, clock.out_of_time)

    depths = clock.depths
    if depths != list(range(1, len(depths) + 1)) or len(depths) < allowed:
        mistake = ""
        if depths:
            mistake = (
                "same depth" if len(set(depths)) == 1 else "from zero" if depths[0] == 0 else ""
            )
        did = f"searched to the depths {depths}"
        expected = "1, 2, 3 and so on, until time is up"
        raise WrongAnswer(where, did, expected, "first" if depths == [1] else mistake)

    deepest = clock.move_at(state, allowed)
    expected = f"{square_name(deepest)}, from depth {allowed}" if allowed else "any legal move"
    if answer is None:
        seen = "" if allowed else "it gives the right move whenever a search has finished"
        mistake = "unfinished" if allowed else "no fallback"
        raise WrongAnswer(where, "returned None", expected, mistake, seen)
    move = as_legal_move(attempt, answer, state)
    if allowed and move != deepest:
        raise WrongAnswer(where, f"played {square_name(move)}", expected)
