"""Checks of learning by self-play: exploration, the Bellman equation, and targets."""

from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any

from ttt.core.state import O, X
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare, only_fitting
from ttt_classroom.checker.describing import describe
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.checker.matching import as_number
from ttt_classroom.sheets.positions import true_value
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode, random_tree, start_puzzle

CALLS = 4000
TOLERANCE = 0.045  # in a share of that many calls, it is over five standard errors

Scores = dict[str, float]


@check_of(
    "scores",
    "epsilon",
    mistakes={
        "reversed": "it explores with chance 1 - epsilon, and not with chance epsilon",
        "others": "when it explores it never draws the best move, and it must draw from them all",
        "lowest": "when it does not explore it takes the lowest score",
        "last name": "when it does not explore it takes the greatest move, and not the move with "
        "the greatest score",
        "never": "it never explores",
        "always": "it always explores",
        "score": "it returns a score, and not the move that has it",
    },
    hint="with chance `epsilon`, any move is as likely as any other. Otherwise, take the best",
)
def epsilon_greedy(attempt: Attempt) -> None:
    cases = [
        ({"a": -0.5, "b": -0.2, "c": -0.9}, 0.0),
        ({"a": 0.1, "b": 0.7, "c": 0.3}, 0.3),
        ({"a": 0.9, "b": 0.1}, 1.0),
    ]
    seen = [(*case, _shares_chosen(attempt, *case)) for case in cases]

    def fits(scores: Scores, epsilon: float, shares: Scores, bug: str = "") -> bool:
        expected = _shares(scores, epsilon, bug)
        return all(abs(shares[move] - expected[move]) < TOLERANCE for move in scores)

    for scores, epsilon, shares in seen:
        if not fits(scores, epsilon, shares):
            mistakes = attempt.exercise.mistakes
            mistake = only_fitting(mistakes, lambda bug: all(fits(*each, bug) for each in seen))
            did = f"chose {_in_words(shares)} of {CALLS:,} calls"
            expected = f"about {_in_words(_shares(scores, epsilon))}"
            raise WrongAnswer((scores, epsilon), did, expected, mistake)


def _shares_chosen(attempt: Attempt, scores: Scores, epsilon: float) -> Scores:
    given = dict(scores)
    with attempt.running((scores, epsilon)):
        answers = [attempt.function(given, epsilon) for _ in range(CALLS)]
    for answer in answers:
        if not isinstance(answer, str) or answer not in scores:
            mistake = "score" if as_number(answer) in scores.values() else ""
            raise WrongAnswer(attempt.where, f"returned {describe(answer)}", "a move", mistake)
    counts = Counter(answers)
    return {move: counts[move] / CALLS for move in scores}


def _shares(scores: Scores, epsilon: float, bug: str = "") -> Scores:
    epsilon = {"reversed": 1 - epsilon, "never": 0, "always": 1}.get(bug, epsilon)
    ranked = sorted(scores, key=scores.__getitem__)
    best = {"lowest": ranked[0], "last name": max(scores)}.get(bug, ranked[-1])
    drawn_from = ranked[:-1] if bug == "others" else ranked
    return {
        move: (1 - epsilon) * (move == best) + epsilon * (move in drawn_from) / len(drawn_from)
        for move in scores
    }


def _in_words(shares: Scores) -> str:
    return ", ".join(f"{move!r} in {share:.0%}" for move, share in shares.items())


@check_of(
    "takes",
    "most",
    mistakes={
        "last wins": "it has the player who takes the last stone winning, and here they lose",
        "sign": "the next pile's value is not negated, though it is for the opponent",
        "one or two": "it always takes one or two stones, whatever `takes` says",
        "short": "it stops at the pile before `most`",
    },
    hint="a pile of 0 is a win for the player to move, whose opponent has taken the last stone",
)
def pile_values(attempt: Attempt) -> None:
    compare(attempt, _rules_of_taking, _pile_values)


def _rules_of_taking(rng: Random) -> list[Arguments]:
    cases: list[Arguments] = [([1], 2), ([1, 2], 4), ([1, 3], 5), ([1, 3, 4], 14), ([4, 1], 30)]
    return cases + [([1, *rng.sample(range(2, 7), 2)], 20) for _ in range(5)]


def _pile_values(takes: list[int], most: int, bug: str = "") -> dict[int, int]:
    values = {0: -1 if bug == "last wins" else 1}
    for pile in range(1, most if bug == "short" else most + 1):
        left = [pile - take for take in ([1, 2] if bug == "one or two" else takes)]
        piles = [each for each in left if each >= 0]
        values[pile] = max(values[each] if bug == "sign" else -values[each] for each in piles)
    return values


TD_MISTAKES = {
    "sign": "the sign does not flip at each ply, though the next position is the opponent's",
    "half sign": "only the next position's guess is negated, and its label is the opponent's too",
    "other half": "only the next position's label is negated, and its guess is the opponent's too",
    "decay": "`decay` and `1 - decay` have changed places",
    "own guess": "each label uses its own position's guess, and not the next position's",
    "order": "the labels are in reverse order",
}


@check_of(
    "values",
    "result",
    "decay",
    mistakes=TD_MISTAKES,
    hint="the last label is `result`, and each of the others comes from the position after it",
)
def td_lambda(attempt: Attempt) -> None:
    compare(attempt, _games_of_guesses, td_labels)


def _games_of_guesses(rng: Random) -> list[Arguments]:
    return [
        ([rng.randint(-9, 9) / 10 for _ in range(length)], rng.choice([-1, 1]), decay)
        for length in (1, 2, 3, 6)
        for decay in (1.0, 0.0, 0.7)
    ]


def td_labels(values: list[float], result: float, decay: float, bug: str = "") -> list[float]:
    guess_sign = 1 if bug in ("sign", "other half") else -1
    label_sign = 1 if bug in ("sign", "half sign") else -1
    if bug == "decay":
        decay = 1 - decay
    labels = [float(result)]  # from the last position back to the first
    for guess in reversed(values[:-1] if bug == "own guess" else values[1:]):
        labels.append(guess_sign * (1 - decay) * guess + label_sign * decay * labels[-1])
    return labels if bug == "order" else labels[::-1]


GAMES = 1500


@check_of(
    "start",
    "games",
    mistakes={
        "no exploring": "its games keep to the same few lines, so it never learns about the others",
        "wrong side": "it stores each value for the player who has just moved, and not for the "
        "player to move",
        "no flip": "it takes the next position's value as it stands, but that is the opponent's",
        "averages": "it learns how its own exploring games turn out, and not what the best move "
        "is worth",
    },
    hint="a position is worth what its best move is worth, whichever move is then played",
)
def learn_values(attempt: Attempt) -> None:
    results = []
    learned = (_learn(attempt, root, player) for root, player in attempt.cases(_binary_games))
    for start, table in learned:
        results.append((start, table))
        for state in reversed(_near_the_start(start)):
            value = as_number(table.get(state))
            if value is None or abs(value - true_value(state)) > 0.25:
                did = f"gives this position {describe(table.get(state))} after {GAMES:,} games"
                mistake = _learning_mistake([*results, *learned]) if attempt.explains else ""
                raise WrongAnswer((state,), did, f"{true_value(state)}, for the mover", mistake)


def _binary_games(rng: Random) -> list[tuple[PuzzleNode, int]]:
    depths = 1, 2, 2, 3, 3, 4
    return [
        (random_tree(rng, d, end_chance=0.1, move_counts=[2]), rng.choice([X, O])) for d in depths
    ]


def _learn(attempt: Attempt, root: PuzzleNode, player: int) -> tuple[Puzzle, Mapping[Puzzle, Any]]:
    start = start_puzzle(root, player)
    table = attempt(start, GAMES)
    if not isinstance(table, Mapping):
        raise WrongAnswer(attempt.where, f"returned {describe(table):.80}", "a dict")
    return start, table


def _children(state: Puzzle) -> list[Puzzle]:
    return [state.after(move) for move in state.moves()]


def _near_the_start(start: Puzzle) -> list[Puzzle]:
    return [state for state in [start, *_children(start)] if not state.over]


def _learning_mistake(results: list[tuple[Puzzle, Mapping[Puzzle, Any]]]) -> str:
    asked = [(state, table) for start, table in results for state in _near_the_start(start)]
    values = {state: as_number(table.get(state)) for state, table in asked}
    known = {state: value for state, value in values.items() if value is not None}
    if len(known) < len(values):
        has_every_start = all(start in known for start, _ in results)
        return "no exploring" if has_every_start and len(known) > len(results) else ""

    def unflipped(state: Puzzle) -> float:
        return state.utility(state.player) if state.over else max(map(unflipped, _children(state)))

    if all(abs(value + true_value(state)) <= 0.25 for state, value in known.items()):
        return "wrong side"
    if all(abs(value - unflipped(state)) <= 0.25 for state, value in known.items()):
        return "no flip"
    # One ply from the end there is nothing to estimate, so a value between the best move's and the
    # worst's can only be an average.
    last_moves = [state for state in known if all(child.over for child in _children(state))]
    mixed = [s for s in last_moves if len({child.winner for child in _children(s)}) > 1]
    is_average = [
        -max(map(true_value, _children(s))) < known[s] < true_value(s) - 0.02 for s in mixed
    ]
    return "averages" if mixed and all(is_average) else ""
