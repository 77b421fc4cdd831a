"""The opponents that the menu and the terminal offer, each set up to answer within a second."""

import random
from dataclasses import dataclass, replace
from typing import Any

from ttt.agents.base import Agent, Greedy, Random, Scorer
from ttt.agents.mcts import MCTS
from ttt.agents.minimax import AlphaBeta, Minimax
from ttt.agents.monte_carlo import MonteCarlo
from ttt.agents.network import Network, load_network
from ttt.agents.special import Special
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.state import Move
from ttt.games.tictactoe import TicTacToe

GAMES: dict[str, Any] = {"tictactoe": TicTacToe, "isolation": Isolation, "othello": Othello}

LABELS = {
    "person": "Person",
    "random": "Random",
    "greedy": "Greedy",
    "monte-carlo": "Monte Carlo",
    "minimax": "Full minimax",
    "alphabeta": "Full alpha-beta",
    "minimax-limited": "Limited minimax",
    "alphabeta-limited": "Limited alpha-beta",
    "special": "Special",
    "mcts": "Tree search",
    "network": "Network (random games)",
    "selfplay-beginner": "Network (beginner)",
    "selfplay-casual": "Network (casual)",
    "selfplay-strong": "Network (strong)",
    "selfplay": "Network (self-play)",
}
SECONDS = 0.5


@dataclass(frozen=True, repr=False)
class _Careless(Scorer):
    """A network that plays every other move, on average, without looking."""

    network: Network

    def scores(self, state: Any) -> dict[Move, float]:
        return self.network.scores(state)

    def __call__(self, state: Any) -> Move:
        return random.choice([self.network, Random()])(state)


def offered(state: Any) -> list[str]:
    """The opponents that can play this game, in the order to list them."""
    names = {"person", "random", "mcts"}
    names |= {name for name in LABELS if name.startswith(("minimax", "alphabeta"))}
    if isinstance(state, TicTacToe):
        names |= {"monte-carlo", "special"}
        names |= {"network", "selfplay"} if state.size == 3 and not state.reverse else set()
    if isinstance(state, Othello):
        names |= {"greedy", "monte-carlo"}
        names |= {name for name in LABELS if name.startswith("selfplay") and state.size == 8}
    return [name for name in LABELS if name in names]


def usual(state: Any) -> str:
    """The opponent for someone who has not chosen one."""
    return "selfplay" if "selfplay" in offered(state) else "alphabeta-limited"


def feasible(name: str, state: Any) -> tuple[str, str]:
    """That opponent and no remark or, where its search cannot finish, the limited one and why."""
    largest = 3 if isinstance(state, TicTacToe) else 4
    if name not in ("minimax", "alphabeta") or state.size <= largest:
        return name, ""
    limited = f"{name}-limited"
    why = f"{LABELS[name]} cannot finish in good time on a board of {state.size}×{state.size}"
    return limited, f"{why}, so {LABELS[limited].lower()} plays instead."


def opponent_for(name: str, state: Any) -> Agent | None:
    if name not in offered(state):
        raise ValueError(f"{name} cannot play this game; choose from {', '.join(offered(state))}")
    if name.startswith("selfplay") and isinstance(state, Othello):
        network = load_network("othello-selfplay")
        return {
            "selfplay-beginner": _Careless(network),
            "selfplay-casual": replace(network, explore=0.2),
            "selfplay-strong": AlphaBeta(3, network.value),
            "selfplay": AlphaBeta(None, network.value, SECONDS, endgame=18),
        }[name]
    if name in ("network", "selfplay"):
        return load_network("tictactoe-random" if name == "network" else "tictactoe-selfplay")
    depth = 3 if state.size <= 8 else 2
    endgame = 18 if isinstance(state, Othello) else 0
    return {
        "person": None,
        "random": Random(),
        "greedy": Greedy(),
        "monte-carlo": MonteCarlo(5000 if state.size <= 8 else 2000),
        "minimax": Minimax(),
        "alphabeta": AlphaBeta(),
        "minimax-limited": Minimax(depth),
        "alphabeta-limited": AlphaBeta(seconds=SECONDS, endgame=endgame),
        "special": Special(),
        "mcts": MCTS(50_000, seconds=SECONDS),
    }[name]
