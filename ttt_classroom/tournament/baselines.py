"""Our own agents in a class's tournament, for the students to measure theirs against."""

from ttt.agents.base import name_of
from ttt.agents.expectimax import Expectimax
from ttt.agents.minimax import AlphaBeta
from ttt.agents.simple import Greedy, Random
from ttt.core.state import Agent, State
from ttt.games.registry import declaration_of, default_heuristic
from ttt.games.survey import has_dice


def baselines(state: State) -> dict[str, Agent]:
    declaration = declaration_of(state)
    agents: dict[str, Agent] = {"random": Random()}
    if declaration.count_pieces is not None:
        agents["greedy"] = Greedy()
    for heuristic in declaration.baseline_heuristics:
        agents[f"{name_of(heuristic)}, depth 2"] = AlphaBeta(2, heuristic)
    searcher = Expectimax(2) if has_dice(state) else AlphaBeta(2)
    agents[f"{name_of(default_heuristic(state))}, depth 2"] = searcher
    return agents
