"""Checks of minimax and alpha-beta. They judge the move, and never the order of the search."""

from ttt.classroom.attempt import Attempt
from ttt.classroom.checks.search_diagnosis import SearchCheck
from ttt.classroom.checks.search_reference import ReferenceSearch
from ttt.classroom.comparison import as_legal_move
from ttt.classroom.diagnosis import WrongAnswer
from ttt.classroom.exercises import exercise
from ttt.classroom.puzzles import full_tree, start_puzzle
from ttt.core.state import Move, State
from ttt.formats.moves import square_name
from ttt.games.tictactoe import TicTacToe


@exercise("state")
def minimax(attempt: Attempt) -> None:
    SearchCheck(attempt, ReferenceSearch(), depth_limited=False).run()


@exercise("state")
def quickest_win(attempt: Attempt) -> None:
    reference = ReferenceSearch(win_value=100, cost_per_ply=1)
    SearchCheck(attempt, reference, depth_limited=False).run()


@exercise("state", "depth", "heuristic")
def depth_limited(attempt: Attempt) -> None:
    reference = ReferenceSearch(win_value=1e9, heuristic_scale=1000)
    SearchCheck(attempt, reference, depth_limited=True).run()


@exercise("state", "depth", "heuristic")
def alphabeta(attempt: Attempt) -> None:
    reference = ReferenceSearch()
    SearchCheck(attempt, reference, depth_limited=True).run()
    _require_pruning(attempt, reference)


def _require_pruning(attempt: Attempt, reference: ReferenceSearch) -> None:
    depth, move_count = 6, 4
    root = full_tree(attempt.rng, depth, move_count)
    state = start_puzzle(root, attempt.rng, depth)
    attempt(state, depth, reference.heuristic)

    leaves = root.nodes_at(depth)
    evaluated = leaves & set(state.log.evaluated)
    if len(evaluated) > 0.75 * len(leaves):
        raise WrongAnswer(
            f"On a tree {depth} plies deep, with {move_count} moves at each:",
            f"chose good moves, but evaluated {len(evaluated):,} of the {len(leaves):,} leaves",
            "alpha-beta needs fewer than half of them",
            "nothing is pruned, or very little. Raise alpha as you go, pass both bounds down, and "
            "stop once the best value reaches beta. Add draw=True to the check to see the tree",
        )


@exercise("state", "best_at", "out_of_time")
def deepening(attempt: Attempt) -> None:
    for searches_allowed in 3, 1, 6, 0:
        _check_deepening(attempt, searches_allowed)


def _check_deepening(attempt: Attempt, searches_allowed: int) -> None:
    """Pretend that there is time for that many searches, and that it runs out during the next."""
    state = TicTacToe(4)
    move_at_depth = attempt.rng.sample(state.moves(), 10)
    depths_asked: list[int] = []

    def best_at(state: State, depth: int) -> Move | None:
        depths_asked.append(depth)
        if len(depths_asked) <= searches_allowed:
            return move_at_depth[depth % len(move_at_depth)]
        if len(depths_asked) == searches_allowed + 1:
            return None
        raise RuntimeError("best_at was called after time was up; ask out_of_time()")

    def out_of_time() -> bool:
        return searches_allowed == 0 or len(depths_asked) > searches_allowed

    answer = attempt(state, best_at, out_of_time)
    where = f"With time for {searches_allowed} searches to finish:"
    if depths_asked != list(range(1, len(depths_asked) + 1)):
        raise WrongAnswer(where, f"searched to depths {depths_asked}", "1, 2, 3 and so on")
    if answer is None:
        cause = (
            "no move is returned when out of time. Start with any legal move, and keep it "
            "until a search finishes"
        )
        raise WrongAnswer(where, "returned None", "a legal move", cause)

    move = as_legal_move(attempt, answer, state)
    deepest_move = move_at_depth[searches_allowed]
    if searches_allowed > 0 and move != deepest_move:
        expected = f"{square_name(deepest_move)}, from depth {searches_allowed}"
        cause = "it does not keep the move from the deepest search that finished"
        raise WrongAnswer(where, f"played {square_name(answer)}", expected, cause)
