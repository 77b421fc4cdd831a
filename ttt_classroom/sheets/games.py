"""Checks of games that students write as a `State`. They play them, and watch every position."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from ttt.core.state import CHANCE, DRAW, Move, O, State, X
from ttt.formats.boards import EMPTY
from ttt.formats.moves import Square
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import only_fitting
from ttt_classroom.checker.describing import PlainBoard, describe, drawing_of
from ttt_classroom.checker.diagnosis import Draw, WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import matches
from ttt_classroom.sheets.rules import CoinsRules, ConnectFourRules, Facts, History, NimRules, Rules
from ttt_classroom.sheets.squares import runs_of_four

Game = tuple[Arguments, Rules, History]  # how to start it, and the moves to play
LOSER = "it names the loser as the winner. After the last move, `player` is the one who lost"
ANY_GAME = {
    "mutates": "`play` changes the state that it was given. It must leave that alone, and return "
    "a new one",
    "unhashable": "the state holds a list, a set or a dict, so it cannot be the key of a dict. "
    "Use a tuple or a frozenset",
}


@check_of(
    "heaps",
    mistakes={
        **ANY_GAME,
        "loser": LOSER,
        "takes none": "it offers a move that takes no matches",
        "equal heaps": "when two heaps are the same size, it offers the first one's moves twice. "
        "`index` finds only the first of equal items",
        "leaves one": "it never offers to take the whole of a heap",
    },
    hint="a move is (heap, take), the players alternate, and whoever takes the last match wins",
)
def nim(attempt: Attempt) -> None:
    _check_games(attempt, _nim_games)


def _nim_games(rng: Random) -> list[Game]:
    random_heaps = tuple(rng.randint(1, 5) for _ in range(4))
    starts = (1,), (2, 1), (2, 2), (1, 0, 3), random_heaps
    return [game for heaps in starts for game in _random_games((heaps,), NimRules(heaps), rng, 8)]


@check_of(
    "rows",
    "columns",
    mistakes={
        **ANY_GAME,
        "loser": LOSER,
        "rows": "it misses lines that lie along a row",
        "columns": "it misses lines that stand in a column",
        "rising": "it misses the diagonals that rise to the right",
        "falling": "it misses the diagonals that fall to the right",
        "last column": "it misses every line that has a disc in the last column",
        "top row": "it misses every line that has a disc in the top row",
        "plays on": "it offers moves after the game has been won. A finished game has none",
        "no draw": "it never calls a draw. A full board with no line must give ttt.DRAW",
        "full": "it calls a full board a draw, even when the last disc has made a line",
    },
    hint="`winner` is None until there are four in a row, a column or a diagonal, or the board is "
    "full. From then on, there are no moves",
)
def connect_four(attempt: Attempt) -> None:
    _check_games(attempt, _connect_four_games)


def _connect_four_games(rng: Random) -> list[Game]:
    games: list[Game] = []
    for shape, count in ((4, 4), 25), ((4, 5), 15), ((5, 4), 10), ((6, 7), 4):
        rules = ConnectFourRules(*shape)
        games += [(shape, rules, history) for history in _wins_on_every_line(rules)]
        games += _random_games(shape, rules, rng, count)
    return games


@cache
def _wins_on_every_line(rules: ConnectFourRules) -> list[History]:
    """For each line, a game that is won there and nowhere else. The players take turns to win."""
    rng = Random(0)
    runs = runs_of_four(rules.rows, rules.columns)
    games = []
    for index, run in enumerate(runs):
        for tries in range(10_000):
            winner = (X, O)[(index + tries // 50) % 2]  # some lines are much easier for one side
            game = _try_to_win_on(run, winner, rules, runs, rng)
            if game:
                games.append(game)
                break
    return sorted(games, key=len)


def _try_to_win_on(
    line: list[Square], winner: int, rules: ConnectFourRules, runs: list[list[Square]], rng: Random
) -> History | None:
    """Play at random, except that the loser keeps off the line and nobody makes another."""
    marks: dict[Square, int] = {}
    history: list[Move] = []
    while not all(square in marks for square in line):
        player = (X, O)[len(history) % 2]
        squares = [(rules.rows - 1 - history.count(col), col) for col in range(rules.columns)]
        rng.shuffle(squares)
        # Best is a square on the line, and next best is one that holds the line up.
        squares.sort(
            key=lambda at: (at not in line, not any(c == at[1] and r < at[0] for r, c in line))
        )
        for square in squares:
            after = marks | {square: player}
            others = (run for run in runs if square in run and run != line)
            makes_another = any(all(after.get(at, EMPTY) == player for at in run) for run in others)
            if square[0] >= 0 and (player == winner or square not in line) and not makes_another:
                marks = after
                history.append(square[1])
                break
        else:
            return None
    return history


@check_of(
    "goal",
    mistakes={
        **ANY_GAME,
        "no extra turn": "two heads do not earn another turn",
        "still tossing": "after two heads the coins stay in the air, so the player gets no choice",
        "no gift": "no heads do not move the opponent forward",
        "even": "it makes 0, 1 and 2 heads equally likely, but one head can come in two ways",
        "exactly": "it misses a win by a player who has gone past the goal",
    },
    hint="while the coins are in the air, `player` is ttt.CHANCE, and the moves are 0, 1 and 2",
)
def coins(attempt: Attempt) -> None:
    _check_games(attempt, _coins_games)


def _coins_games(rng: Random) -> list[Game]:
    games = [_random_games((goal,), CoinsRules(goal), rng, 25) for goal in (1, 2, 3, 6)]
    return sum(games, [])


def _random_games(arguments: Arguments, rules: Rules, rng: Random, count: int) -> list[Game]:
    histories = []
    for _ in range(count):
        history: list[Move] = []
        while moves := rules.facts(history).moves:
            history.append(rng.choice(moves))
        histories.append(history)
    return [(arguments, rules, history) for history in sorted(histories, key=len)]


@dataclass
class Observation:
    """What the student's state showed, after some moves."""

    call: str
    rules: Rules
    history: History
    shown: Facts

    def disagreement(self, bug: str = "") -> tuple[str, str] | None:
        """The first thing that differs from the rules: what it gave, and what it should give."""
        shown, true = self.shown, _facts(self.rules, tuple(self.history), bug)
        if shown.winner != true.winner or isinstance(shown.winner, bool):
            return f"gives `winner` = {_by_name(shown.winner)}", _by_name(true.winner)
        is_over = true.winner is not None
        if shown.player != true.player and not (is_over and isinstance(self.rules, CoinsRules)):
            return f"gives `player` = {shown.player}", str(true.player)
        if sorted(map(describe, shown.moves)) != sorted(map(describe, true.moves)):
            return f"gives `moves()` = {describe(shown.moves)}", describe(true.moves)
        if not matches(shown.chances, true.chances):
            return f"gives `chances()` = {describe(shown.chances)}", describe(true.chances)
        return None


def _by_name(winner: object) -> str:
    names = {X: "ttt.X", O: "ttt.O", DRAW: "ttt.DRAW"}
    if type(winner) is int and winner in names:
        return f"{winner}, which is {names[winner]}"
    return str(winner)


@cache
def _facts(rules: Rules, history: tuple[Move, ...], bug: str) -> Facts:
    return rules.facts(history, bug)


def _where(call: str, rules: Rules, history: History) -> tuple[str, Draw | None]:
    where = f"{call}, after the moves {list(history)}" if history else f"{call}, at the start"
    position = rules.position(history)
    if isinstance(position, PlainBoard):
        where += ".\nIn the picture, column a is your column 0, and the bottom row is your row 0."
        return f"{where}\n{describe(position)}", partial(drawing_of, position)
    return f"{where}\n({position})", None


def _check_games(attempt: Attempt, make_games: Callable[[Random], list[Game]]) -> None:
    sightings = (each for game in attempt.cases(make_games) for each in _watch(attempt, *game))
    seen = []
    for sighting in sightings:
        seen.append(sighting)
        disagreement = sighting.disagreement()
        if disagreement is None:
            continue
        mistake = ""
        if attempt.explains:
            with suppress(WrongAnswer):
                seen.extend(sightings)
            mistakes = attempt.exercise.mistakes
            mistake = only_fitting(mistakes, lambda bug: not any(s.disagreement(bug) for s in seen))
        where, draw = _where(sighting.call, sighting.rules, sighting.history)
        raise WrongAnswer(where, *disagreement, mistake, draw=draw)


def _watch(
    attempt: Attempt, arguments: Arguments, rules: Rules, moves: History
) -> Iterator[Observation]:
    state = attempt(*arguments)
    call = f"{type(state).__name__}({', '.join(map(repr, arguments))})"
    if not isinstance(state, State):
        raise WrongAnswer(arguments, f"returned {describe(state)}", "an instance of ttt.State")

    for ply in range(len(moves) + 1):
        history = moves[:ply]
        where = f"{call}, after the moves {list(history)}"
        with attempt.running(where):
            shown = _observe(state, where)
        yield Observation(call, rules, history, shown)
        if ply < len(moves):
            state = _play(attempt, state, moves[ply], shown, where)


def _play(attempt: Attempt, state: State, move: Move, shown: Facts, where: str) -> State:
    where += f", playing {move!r}"
    with attempt.running(where):
        after = state.play(move)
        if _observe(state, where) != shown:
            raise WrongAnswer(where, "gives other answers for the old state", mistake="mutates")
    if not isinstance(after, State):
        raise WrongAnswer(where, f"has a `play` that returned {describe(after)}", "the new state")
    return after


def _observe(state: State, where: str) -> Facts:
    try:
        hash(state)
    except TypeError:
        raise WrongAnswer(where, f"made the state {state!r:.200}", mistake="unhashable") from None
    moves = state.moves()
    if moves is None:
        raise WrongAnswer(where, "has a `moves` that returned None", "a list")
    facts = Facts(state.player, state.winner, list(moves))
    if facts.player == CHANCE and facts.winner is None:
        facts.chances = state.chances()  # type: ignore[assignment]
    return facts
