"""The library behind the course: games, agents, experiments, training, and a board to play on."""

from ttt import heuristics, views
from ttt.agents.base import Greedy, Random
from ttt.agents.mcts import MCTS
from ttt.agents.minimax import AlphaBeta, Minimax
from ttt.agents.monte_carlo import MonteCarlo
from ttt.agents.network import Network, load_network
from ttt.agents.solver import Perfect, solve
from ttt.agents.special import Special
from ttt.arena.audit import audit
from ttt.arena.matches import match, tournament
from ttt.arena.simulate import simulate
from ttt.course.checker import check
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.reader import read_games
from ttt.games.state import DRAW, PASS, O, State, X
from ttt.games.tictactoe import TicTacToe
from ttt.intervals import interval
from ttt.learning.selfplay import self_play
from ttt.learning.supervised import train
from ttt.playing import play

__all__ = [
    "DRAW", "MCTS", "PASS", "AlphaBeta", "Greedy", "Isolation", "Minimax", "MonteCarlo", "Network",
    "O", "Othello", "Perfect", "Random", "Special", "State", "TicTacToe", "X", "audit", "check",
    "heuristics", "interval", "load_network", "match", "play", "read_games", "self_play",
    "simulate", "solve", "tournament", "train", "views",
]  # fmt: skip
