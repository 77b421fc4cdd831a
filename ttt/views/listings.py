"""The library's real source, for a lesson to list, so that the two cannot drift apart."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING

from ttt import heuristics
from ttt.core import alphabeta, deepening, expectimax, mcts, minimax, monte_carlo, solver, td
from ttt.games.heuristics import BuiltInHeuristic
from ttt.interrupts import uninterrupted

if TYPE_CHECKING:
    from IPython.display import Code

Function = Callable[..., object]

ALGORITHMS: dict[str, list[Function]] = {
    "monte_carlo": [monte_carlo.score_squares],
    "minimax": [minimax.minimax],
    "alphabeta": [alphabeta.alphabeta],
    "deepening": [deepening.iterative_deepening],
    "solver": [solver.exact_value],
    "mcts": [mcts.run_simulation, mcts.select_child, mcts.select_move],
    "td": [td.td_lambda],
    "expectimax": [expectimax.expectimax],
}
HEURISTICS: dict[str, list[Function]] = {
    name: [each] for name, each in vars(heuristics).items() if isinstance(each, BuiltInHeuristic)
}


def source(*names: str | Function) -> "Code":
    """These algorithms or heuristics, highlighted. A function may stand in place of its name."""
    known = ALGORITHMS | HEURISTICS
    functions: list[Function] = []
    for name in names:
        if callable(name):
            functions.append(name)
        elif name in known:
            functions += known[name]
        else:
            raise ValueError(
                f"there is no {name!r} to list; the algorithms are {', '.join(ALGORITHMS)}, "
                f"and the heuristics are {', '.join(sorted(HEURISTICS))}"
            )
    with uninterrupted():
        from IPython.display import Code

    # The mark `@built_in` is left off, so that a listing can be pasted and run.
    texts = [inspect.getsource(function).removeprefix("@built_in\n") for function in functions]
    return Code("\n\n".join(texts), language="python")
