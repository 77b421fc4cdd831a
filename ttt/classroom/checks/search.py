"""Checks of minimax and alpha-beta. They judge the move, and never the order of the search."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from ttt import heuristics
from ttt.classroom.attempt import NOTHING, Attempt, Wrong, exercise, same, shown
from ttt.classroom.puzzles import Puzzle, Spot, fork, grow, positions, puzzle
from ttt.core.state import Move
from ttt.formats.moves import listed, square_name
from ttt.games.tictactoe import TicTacToe

MISTAKES = {
    "worst": "it picks the worst move: max and min are swapped, or a sign is missing at the root",
    "swapped": "max and min are swapped below the root, so the opponent seems to be helping you",
    "selfish": "each player seems to want the same thing: flip the sign, or max and min, every ply",
    "odd": "a value is taken from the wrong side at odd depths",
    "even": "a value is taken from the wrong side at even depths",
    "odd guess": "the heuristic is taken from the wrong side at odd depths",
    "even guess": "the heuristic is taken from the wrong side at even depths",
    "odd end": "a finished game's value is taken from the wrong side at odd depths",
    "even end": "a finished game's value is taken from the wrong side at even depths",
    "for X": "it takes values from X's side, even when O is to move",
    "deeper": "the depth is off by one: it looks a ply too far. Depth 1 scores each of your moves",
    "shallower": "the depth is off by one: it stops a ply early",
    "draw lost": "a draw is scored as a loss",
    "draw won": "a draw is scored as a win",
    "guess ends": "it asks the heuristic about finished games; test `state.over` before the depth",
    "small win": "the heuristic can outweigh a win; make a win worth more than any guess",
    "dawdles": "it dawdles: a win is a win to it, however slow, and a loss however quick",
    "mover": "it asks the heuristic about whoever is to move at the leaf; always ask about the "
    "player at the root",
    "X's result": "it asks for X's utility, whoever is to move; ask for the mover's",
    "negated": "it negates the opponent's heuristic, but this one is not zero-sum: always ask "
    "about the player at the root",
}
NO_MOVE = (
    f"{NOTHING}; or no move beat the best score that it started with, as when all of them lose or "
    "are negative. Start from -infinity, not from -1 or 0"
)
CACHED_BOUND = (
    "it fails only where a position can be reached in two ways, so a bound is cached as an exact "
    "value. Store whether each entry is exact, a lower bound or an upper bound"
)


@dataclass
class Rules:
    """How an exercise values a position."""

    win: float = 1.0
    hurry: float = 0.0  # what each ply takes off a win
    scale: float = 1.0  # of the heuristic

    def values(self, root: Spot, depth: float, bug: str = "") -> dict[Move, float]:
        """Each move's value for the root's player, as a search with that `bug` would see it."""
        depth += {"deeper": 1, "shallower": -(depth > 1)}.get(bug, 0)
        win = 1.0 if bug == "small win" else self.win

        @cache
        def value(spot: Spot, ply: int) -> float:
            if spot.children and ply < depth:
                mine = bug == "selfish" or (ply % 2 == 0) != (bug == "swapped")
                return (max if mine else min)(value(c, ply + 1) for c in spot.children.values())
            parity = "odd" if ply % 2 else "even"
            if spot.children or (bug == "guess ends" and ply == depth):
                guess = -_other_view(spot) if bug == "negated" and ply % 2 else spot.guess
                guess = _other_view(spot) if bug == "mover" and ply % 2 else guess
                return self.scale * guess * (-1 if bug in (parity, f"{parity} guess") else 1)
            result = spot.result or {"draw lost": -1, "draw won": 1}.get(bug, 0)
            result *= -1 if bug in (parity, f"{parity} end") else 1
            return result * (win - self.hurry * ply * (bug != "dawdles"))

        return {move: value(child, 1) for move, child in root.children.items()}

    def choices(self, case: "Case", bug: str = "") -> set[Move]:
        if bug == "for X":  # it either helps X, or minimises X's value at every one of its turns
            wrong = [self.choices(case, each) for each in ("worst", "mirror")]
            return self.choices(case) if case.state.player == 1 else set.union(*wrong)
        if bug == "X's result":  # inside negamax, that is wrong at every other ply
            bug = "odd end" if case.state.player == 1 else "even end"
        values = self.values(case.spot, case.depth, "swapped" if bug == "mirror" else bug)
        pick = min if bug in ("worst", "mirror") else max
        return {move for move in values if math.isclose(values[move], pick(values.values()))}

    def heuristic(self, state: Any, player: int) -> float:
        if not isinstance(state, Puzzle):
            return self.scale * _squashed_lines(state, player)
        state.log.guessed.append(state.spot)
        if player == state.log.root:
            return self.scale * state.spot.guess
        return self.scale * (-state.spot.guess if self.scale == 1 else _other_view(state.spot))


def _other_view(spot: Spot) -> float:
    """The opponent's value where the heuristic is not zero-sum: unrelated to the player's."""
    return round(spot.guess * 70) % 19 / 10 - 0.9


def _squashed_lines(state: Any, player: int) -> float:
    value = heuristics.lines(state, player)
    return value / (abs(value) + 10)


@dataclass
class Case:
    state: Any
    spot: Spot
    depth: float
    answer: Any = None

    @property
    def size(self) -> int:
        return sum(1 for _ in self.spot.walk(self.depth))


def _as_tree(state: Any, depth: float) -> Spot:
    @cache
    def convert(at: Any, left: float) -> Spot:
        if at.over:
            return Spot(result=at.utility(state.player), guess=_squashed_lines(at, state.player))
        below = {m: convert(at.play(m), left - 1) if left else Spot() for m in at.moves()}
        return Spot(below, guess=_squashed_lines(at, state.player) if depth < math.inf else 0)

    return convert(state, depth + 1)


# Random games seldom punish a bound that is cached as an exact value. These seeds grow games that
# do, for a search to the end (False) and to a depth (True); a test confirms each one.
TRAPS = {
    False: {"lower": [29, 89, 191, 215], "upper": [295, 1511, 1835, 1871]},
    True: {"lower": [71, 478, 787, 893, 1111], "upper": [1697, 1997, 2423, 3179]},
}


def trap(seed: int, limited: bool) -> tuple[Spot, float]:
    plies = 4 + seed % 2
    return grow(Random(seed), plies + limited, 2 + seed % 3, 0.1), plies if limited else math.inf


def _unfolded(spot: Spot) -> Spot:
    """The same game with a separate copy of a position for each way to reach it."""
    return Spot({m: _unfolded(c) for m, c in spot.children.items()}, spot.result, spot.guess)


def _mirrored(spot: Spot, copies: dict[Spot, Spot]) -> Spot:
    """The same game with every list of moves reversed."""
    if spot.children and spot not in copies:
        below = [_mirrored(child, copies) for child in reversed(spot.children.values())]
        copies[spot] = fork(below, spot.guess)
    return copies.get(spot, spot)


def _cases(dice: Random, limited: bool) -> Iterator[Case]:
    trees: list[tuple[Spot, float]] = []
    for plies in [1, 2, 2, 3, 3, 4] * 25:
        trees.append((grow(dice, plies + 2 * limited), plies if limited else math.inf))
    trees.append((fork([Spot(result=-1)] * 2), 1 if limited else math.inf))
    trees += [(grow(dice, 5 + limited, 4, 0.1), 5 if limited else math.inf) for _ in range(40)]
    traps = [trap(seed, limited) for seeds in TRAPS[limited].values() for seed in seeds]
    trees += [(s, depth) for spot, depth in traps for s in (spot, _mirrored(spot, {}))] * 3
    for spot, depth in trees:
        yield Case(puzzle(spot, dice, depth), spot, depth)
    for board in (TicTacToe(), TicTacToe(reverse=True, first=2), TicTacToe(4, 3)):
        for state in positions(board, dice, 14, most_room=6):
            depth = dice.randint(1, 4) if limited else math.inf
            yield Case(state, _as_tree(state, depth), depth)


def _examine(attempt: Attempt, rules: Rules, limited: bool) -> None:
    def arguments(case: Case) -> tuple[Any, ...]:
        return (case.state, case.depth, rules.heuristic) if limited else (case.state,)

    cases = list(_cases(attempt.dice, limited))
    cases.sort(key=lambda case: case.size)
    for case in cases:
        if isinstance(case.state, Puzzle):
            case.state.log.scale = rules.scale
        case.answer = legal(attempt, attempt(*arguments(case)), case.state)
    failures = [case for case in cases if case.answer not in rules.choices(case)]
    if not failures:
        return
    # A game that still goes wrong without its transpositions has some fault other than a cache.
    for each in [each for each in failures if isinstance(each.state, Puzzle)][:30]:
        twin = Case(
            puzzle(spot := _unfolded(each.spot), attempt.dice, each.depth), spot, each.depth
        )
        twin.answer = legal(attempt, attempt(*arguments(twin)), twin.state)
        failures += [twin] * (twin.answer not in rules.choices(twin))
    case, trees = failures[0], list(filter(_is_tree, failures))
    values = rules.values(case.spot, case.depth)
    best, worth = rules.choices(case), _worded(rules, limited)
    fitting = (
        text
        for bug, text in MISTAKES.items()
        if all(each.answer in rules.choices(each, bug) for each in failures + cases)
    )

    def switches() -> bool:
        """Among equal moves, does it give up the first that it tried for a later one?"""
        spot = fork([Spot() for _ in range(4)])
        probe = Case(puzzle(spot, attempt.dice), spot, 1)
        move = legal(attempt, attempt(*arguments(probe)), probe.state)
        return probe.state.log.played[:1] != [spot.children[move]]

    takes_ties = any(switches() for _ in range(8))
    raise Wrong(
        attempt.where(arguments(case)),
        f"played {square_name(case.answer)}, which {worth(values[case.answer])}",
        f"{listed(sorted(best)).replace(' and ', ' or ')}, which {worth(max(values.values()))}",
        (next(fitting, "") or _pruning_fault(trees, rules, takes_ties)) if trees else CACHED_BOUND,
    )


def _worded(rules: Rules, limited: bool) -> Callable[[float], str]:
    def worth(value: float) -> str:
        if abs(value) < 0.95 * rules.scale:
            return f"is worth {value + 0.0:.3g} at this depth" if limited else "draws"
        plies = f" in {round((rules.win - abs(value)) / rules.hurry)}" if rules.hurry else ""
        return ("wins" if value > 0 else "loses") + plies

    return worth


def legal(attempt: Attempt, answer: Any, state: Any) -> Move:
    """The answer as one of the state's moves."""
    for move in state.moves():
        if (answer == square_name(move)) if isinstance(answer, str) else same(answer, move):
            return move
    cause = "return the move itself, without its value"
    if answer is None:
        cause = NO_MOVE
    elif isinstance(answer, tuple) and all(isinstance(n, int) for n in answer):
        cause = "it chose an occupied square; choose only among state.moves()"
    right = f"one of the legal moves, {listed(state.moves())}"
    raise Wrong(attempt.where(), f"returned {shown(answer)}", right, cause)


def _is_tree(case: Case) -> bool:
    nodes = list(case.spot.walk(case.depth))
    return isinstance(case.state, Puzzle) and len(set(nodes)) == len(nodes)


def _pruning_fault(trees: list[Case], rules: Rules, takes_ties: bool) -> str:
    """No slip of sign or depth fits, so ask what the search had seen when it went wrong."""

    def span(case: Case, spot: Spot, ply: int) -> tuple[float, float]:
        """The least and the most that the nodes it visited leave possible."""
        if spot not in case.state.log.played:
            return -math.inf, math.inf
        if not spot.children or ply == case.depth:
            return (rules.scale * spot.guess if spot.children else rules.win * spot.result,) * 2
        pick = min if ply % 2 else max
        lows, highs = zip(*(span(case, child, ply + 1) for child in spot.children.values()))
        return pick(lows), pick(highs)

    def knew_better(case: Case) -> bool:
        spans = {move: span(case, child, 1) for move, child in case.spot.children.items()}
        return max(low for low, _ in spans.values()) >= spans[case.answer][1]

    ties = [case.size > 1 + len(case.spot.children) and knew_better(case) for case in trees]
    if takes_ties and sum(ties) >= len(ties) / 2:
        return (
            "at the root you treat a bound as a tie. A move that was cut off may be far worse than "
            "the value that it returned, so change your choice only for a strictly better one"
        )
    return (
        "it skips lines that matter, or combines their values wrongly. Work this tree by hand; if "
        "you prune, check that alpha and beta swap places and signs at each ply"
    )


@exercise("state")
def minimax(attempt: Attempt) -> None:
    _examine(attempt, Rules(), limited=False)


@exercise("state")
def quickest_win(attempt: Attempt) -> None:
    _examine(attempt, Rules(win=100, hurry=1), limited=False)


@exercise("state", "depth", "heuristic")
def depth_limited(attempt: Attempt) -> None:
    _examine(attempt, Rules(win=1e9, scale=1000), limited=True)


@exercise("state", "depth", "heuristic")
def alphabeta(attempt: Attempt) -> None:
    _examine(attempt, rules := Rules(), limited=True)
    state = puzzle(root := _bushy(attempt.dice, 6, 4), attempt.dice, 6)
    attempt(state, 6, rules.heuristic)
    leaves = set(root.walk(6)) - set(root.walk(5))
    if (seen := len(leaves & set(state.log.guessed))) > 0.75 * len(leaves):
        raise Wrong(
            "On a tree 6 plies deep, with 4 moves at each:",
            f"chose good moves, but evaluated {seen:,} of the {len(leaves):,} leaves",
            "alpha-beta needs fewer than half of them",
            "nothing is pruned, or very little. Raise alpha as you go, pass both bounds down, and "
            "stop once the best value reaches beta. Add draw=True to the check to see the tree",
        )


def _bushy(dice: Random, depth: int, width: int) -> Spot:
    """A full tree whose leaves are unfinished games."""
    below = [_bushy(dice, depth - 1, width) for _ in range(width)] if depth else [Spot()]
    return fork(below, dice.randint(-99, 99) / 100)


def explored(attempt: Attempt) -> list[Any]:
    """Pictures of what the answer visits in a small tree, and of what alpha-beta needs to."""
    from ttt.views.branches import Branch, draw_tree

    state = puzzle(root := _bushy(attempt.dice, 3, 3), attempt.dice, 3)
    attempt(state, 3, Rules().heuristic)
    order = {spot: index for index, spot in enumerate(dict.fromkeys(state.log.played))}
    needed: set[Spot] = set()

    def search(spot: Spot, ply: int, alpha: float, beta: float) -> float:
        needed.add(spot)
        best = spot.guess * (-1) ** ply if ply == 3 else -math.inf
        for child in sorted(spot.children.values(), key=lambda c: order.get(c, math.inf)):
            if ply < 3 and best < beta:
                best = max(best, -search(child, ply + 1, -beta, -max(alpha, best)))
        return best

    def branch(spot: Spot, move: str, ply: int, seen: set[Spot]) -> Branch:
        below = [
            branch(c, square_name(m), ply + 1, seen) for m, c in spot.children.items() if ply < 3
        ]
        label = f"{spot.guess:+.2f}" if ply == 3 else "min" if ply % 2 else "max"
        return Branch(state, move, label, 2.0 * (spot in seen), below)

    search(root, 0, -math.inf, math.inf)
    pictures, leaves = [], set(root.walk(3)) - set(root.walk(2))
    for who, seen in {"Your search visits": {root, *order}, "Alpha-beta needs": needed}.items():
        title = f"{who} {len(seen & leaves)} of the {len(leaves)} leaves"
        pictures.append(draw_tree(branch(root, title, 0, seen), title))
    return pictures


@exercise("state", "best_at", "out_of_time")
def deepening(attempt: Attempt) -> None:
    state = TicTacToe(4)
    for finished in (3, 1, 6, 0):  # how many searches there is time for
        moves, depths = attempt.dice.sample(state.moves(), 10), list[int]()

        def best_at(
            _: Any, depth: int, moves: Any = moves, depths: Any = depths, n: int = finished
        ) -> Any:
            depths.append(depth)
            if len(depths) > n + 1:
                raise RuntimeError("best_at was called after time was up; ask out_of_time()")
            return moves[depth % 10] if len(depths) <= n else None

        answer = attempt(state, best_at, lambda depths=depths, n=finished: len(depths) > n or not n)
        where = f"With time for {finished} searches to finish:"
        if depths != list(range(1, len(depths) + 1)):
            raise Wrong(where, f"searched to depths {depths}", "1, 2, 3 and so on")
        if answer is None:
            cause = "no move is returned when out of time. Start with any legal move, and keep it "
            raise Wrong(where, "returned None", "a legal move", cause + "until a search finishes")
        if legal(attempt, answer, state) != moves[finished] and finished:
            right = f"{square_name(moves[finished])}, from depth {finished}"
            cause = "it does not keep the move from the deepest search that finished"
            raise Wrong(where, f"played {square_name(answer)}", right, cause)
