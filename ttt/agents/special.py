"""The agent that knows one game well: an opening, and then alpha-beta to a depth that suits it."""

import random
from dataclasses import dataclass

from ttt.agents.base import Scorer, SearchResult
from ttt.agents.checks import require_turn
from ttt.agents.minimax import AlphaBeta
from ttt.core.state import Move, State
from ttt.games.declaration import Plan
from ttt.games.registry import declaration_of


@dataclass(frozen=True, repr=False)
class Special(Scorer):
    """Tic-tac-toe: opens in a random corner, unless that is known to hurt, and then searches."""

    def scores(self, state: State) -> dict[Move, float]:
        """The search's values or, for the corner opening, 1 for a corner and 0 for the rest."""
        plan = _plan(state)
        if plan.openings:
            return {move: float(move in plan.openings) for move in state.moves()}
        return AlphaBeta(plan.depth).scores(state)

    def search(self, state: State) -> SearchResult:
        plan = _plan(state)
        if plan.openings:
            return SearchResult(random.choice(plan.openings), 0.0, nodes=1, depth=0)
        return AlphaBeta(plan.depth).search(state)

    def __call__(self, state: State) -> Move:
        return self.search(state).move


def _plan(state: State) -> Plan:
    require_turn(state)
    specialist = declaration_of(state).specialist
    if specialist is None:
        raise ValueError(f"Special plays tic-tac-toe, not {type(state).__name__}")
    return specialist(state)
