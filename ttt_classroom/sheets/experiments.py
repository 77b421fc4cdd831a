"""The check of a fair match. Its two agents note every turn, which shows what games were played."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from ttt.core.state import Agent, Move, State, X
from ttt.games.isolation import Isolation
from ttt.games.tictactoe import TicTacToe
from ttt_classroom.checker.attempt import Attempt
from ttt_classroom.checker.comparison import only_fitting
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import matches

PAIRS = 30
WHERE = f"With two agents that always make the same move in the same position, and pairs = {PAIRS}:"

SCORING_MISTAKES = {
    "b": "it returns b's score, and not a's",
    "X": "it adds up the points of X, whichever agent is playing X",
    "draws lost": "a draw earns nothing, and must earn half a point",
    "draws won": "a draw earns a whole point, and must earn half",
    "utility": "it counts a loss as -1 and a draw as 0, and not as 0 and a half",
    "pairs": "it divides by the number of pairs, and there are twice as many games",
    "total": "it returns a's points, without dividing by the number of games",
}


@dataclass
class _Turn:
    agent_name: str  # "a" or "b"
    state: State
    move: Move

    @property
    def next_state(self) -> State:
        return self.state.play(self.move)


Game = list[_Turn]


@check_of(
    "start",
    "a",
    "b",
    "pairs",
    mistakes={
        **SCORING_MISTAKES,
        "replayed": "the games do not each start from a fresh random opening, so these agents "
        "replay the same ones",
        "same side": "the agents never swap sides",
        "unpaired": "the two games of a pair start from different openings",
        "one each": "it plays only one game for each pair",
    },
    hint="a pair is two random moves from `start`, played out twice with the sides swapped",
)
def fair_match(attempt: Attempt) -> None:
    matches_played = [_play(attempt, start) for start in (Isolation(5), TicTacToe(4), TicTacToe())]
    for answer, games in matches_played:
        if not matches(answer, _score(games)):
            mistake = only_fitting(
                SCORING_MISTAKES,
                lambda bug: all(
                    matches(given, _score(each, bug)) for given, each in matches_played
                ),
            )
            results = Counter(_result(game) for game in games)
            seen = f"a won {results[1]} games, drew {results[0]} and lost {results[-1]}"
            did = f"returned {describe(answer)}"
            raise WrongAnswer(WHERE, did, describe(_score(games)), mistake, seen)


def _play(attempt: Attempt, start: State) -> tuple[object, list[Game]]:
    games: list[Game] = []

    def recording_agent(name: str) -> Agent:
        def agent(state: State) -> Move:
            move = _fixed_move(name, state)
            if not games or games[-1][-1].next_state != state:  # it does not follow from the last
                games.append([])
            games[-1].append(_Turn(name, state, move))
            return move

        return agent

    with attempt.running(WHERE):
        answer = attempt.function(start, recording_agent("a"), recording_agent("b"), PAIRS)
    _require_whole_games(games)
    _require_paired_openings(games, start)
    return answer, games


def _fixed_move(name: str, state: State) -> Move:
    """Agent a takes a win when it can, so the two agents' scores differ."""
    wins = [move for move in state.moves() if state.play(move).winner == state.player]
    return wins[0] if wins and name == "a" else Random(f"{name} {state}").choice(state.moves())


def _require_whole_games(games: list[Game]) -> None:
    for game in games:
        if not game[-1].next_state.over:
            raise WrongAnswer(WHERE, "left a game unfinished", "the agents play each to its end")
        if game[0].agent_name == game[1 % len(game)].agent_name and len(game) > 1:
            did = f"asked agent {game[0].agent_name} for both sides' moves in one game"
            raise WrongAnswer(WHERE, did, "each agent plays one side")
    if len(games) != 2 * PAIRS:
        did, expected = f"played {len(games)} games", f"{2 * PAIRS}: two for each pair"
        raise WrongAnswer(WHERE, did, expected, "one each" if len(games) == PAIRS else "")


def _require_paired_openings(games: list[Game], start: State) -> None:
    openings = Counter((game[0].agent_name, game[0].state) for game in games)
    if len(openings) <= 2:
        did = f"played only {len(openings)} different games"
        raise WrongAnswer(WHERE, did, f"about {2 * PAIRS}", "replayed")
    starters = {name for name, _ in openings}
    if len(starters) == 1:
        did = f"let {starters.pop()} move first in every game"
        raise WrongAnswer(WHERE, did, "each agent starts half of them", "same side")
    if any(openings["a", state] != openings["b", state] for _, state in openings):
        did = "did not give both agents each side of each opening"
        raise WrongAnswer(WHERE, did, "two games from each opening", "unpaired")

    after_one = [start.play(move) for move in start.moves()]
    after_two = {state.play(move) for state in after_one for move in state.moves()}
    for _, state in openings:
        if state not in after_two:
            did = "handed this position to the agents"
            raise WrongAnswer((state,), did, "one that is two random moves from `start`")


def _result(game: Game, bug: str = "") -> int:
    last_turn = game[-1]
    if bug == "X":
        return last_turn.next_state.utility(X)
    movers_result = last_turn.next_state.utility(last_turn.state.player)
    return movers_result if last_turn.agent_name == ("b" if bug == "b" else "a") else -movers_result


def _score(games: list[Game], bug: str = "") -> float:
    draw = {"draws lost": 0, "draws won": 1, "utility": 0}.get(bug, 0.5)
    points = {1: 1, 0: draw, -1: -1 if bug == "utility" else 0}
    total = sum(points[_result(game, bug)] for game in games)
    return total / {"pairs": PAIRS, "total": 1}.get(bug, len(games))
