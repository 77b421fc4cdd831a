"""The learning curve: how a learner scores against fixed opponents as it trains."""

from collections.abc import Mapping
from typing import TypedDict

from ttt.agents.checks import require_agent
from ttt.agents.minimax import AlphaBeta
from ttt.agents.networks.network import Network
from ttt.agents.simple import Greedy, Random
from ttt.arena.matches import quiet_match
from ttt.core.display import Png, as_png
from ttt.core.state import Agent, State
from ttt.games.registry import declaration_of, is_built_in


class CurvePoint(TypedDict):
    games: int  # of self-play so far
    scores: dict[str, list[float]]  # {opponent: [score, low, high]}


class History(list[CurvePoint]):
    def _repr_png_(self) -> Png | None:
        return as_png(self)


def checked_opponents(opponents: object, state: State) -> Mapping[str, Agent]:
    """An `opponents=` argument or, for None, the usual ones for this game."""
    if opponents is None:
        return _usual_opponents(state)
    if not isinstance(opponents, Mapping):
        raise TypeError(
            'opponents must be a dict of names and agents, as in {"random": ttt.Random()}, '
            f"not {opponents!r}"
        )
    for opponent in opponents.values():
        require_agent(opponent)
    return {str(name): opponent for name, opponent in opponents.items()}


def _usual_opponents(state: State) -> dict[str, Agent]:
    declaration = declaration_of(state)
    opponents: dict[str, Agent] = {}
    if declaration.count_pieces is None:
        opponents["Random"] = Random()
    else:
        opponents["Greedy"] = Greedy()
    if declaration.sparring_heuristic is not None:
        opponents[str(declaration.sparring_heuristic)] = AlphaBeta(
            1, declaration.sparring_heuristic
        )
    return opponents


def scores_against(
    network: Network, opponents: Mapping[str, Agent], games: int, opening: int, seed: int
) -> dict[str, list[float]]:
    # A search of one ply makes the network's own choices, and is compiled.
    player = AlphaBeta(1, network.value) if is_built_in(network.game) else network
    scores = {}
    for name, opponent in opponents.items():
        result = quiet_match(network.game, player, opponent, games, opening, seed)
        scores[name] = [result.score, *result.interval]
    return scores
