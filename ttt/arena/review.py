"""`ttt.review`: who was winning at each move of a game, and where each side went wrong."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ttt import seeds
from ttt.agents.backend import PlainBackend, engine_backend, someone_waiting
from ttt.agents.base import has_scores, name_of, require_agent, require_permission_to_search
from ttt.agents.budgets import Budget, Endless, OutOfBudget
from ttt.arena.estimators import (
    ByScores,
    Estimate,
    Estimator,
    Evaluation,
    by_engine,
    by_tree_search,
    proven,
    side_of,
)
from ttt.core.expectimax import after_the_dice
from ttt.core.intervals import Z
from ttt.core.state import CHANCE, Agent, Move, State, X
from ttt.formats.moves import listed
from ttt.games.base import expertise_of, is_built_in
from ttt.games.declaration import require_no_secrets
from ttt.games.moves import move_name
from ttt.games.records import Game, Games
from ttt.games.survey import has_dice, side_name
from ttt.progress import progress

RESULT_NAMES = {1: "a win", 0: "a draw", -1: "a loss"}
BARS = "▁▂▃▄▅▆▇"


@dataclass(frozen=True)
class Mistake:
    ply: int  # its index in `game.moves`
    played: Move
    best: Move
    loss: float  # how much of the expected result it gave away: 2 turns a win into a loss
    exact: bool
    line: tuple[Move, ...]  # how the game could go on from the move played, to punish it
    before: float  # the result that its mover could expect, before it


@dataclass(frozen=True, repr=False)
class Review:
    game: Game
    values: list[float]  # for each of `game.states`, the expected result for X, from -1 to 1
    exact: list[bool]  # for each of those, is it exact?
    mistakes: list[Mistake]  # worst first
    unclear: list[int]  # the plies that it could not judge, as its estimates were too noisy
    estimator: str  # what made the estimates

    @property
    def basis(self) -> str:
        """Which parts are exact, and which are estimates."""
        if all(self.exact):
            return "This review is exact: every position was solved."
        estimates = f"estimates, by {self.estimator}"
        last_estimate = max(ply for ply, exact in enumerate(self.exact) if not exact)
        if last_estimate >= len(self.game.moves) - 1:
            return f"The solver could not reach these positions, so the values are {estimates}."
        return f"From move {last_estimate + 2} on, it is exact. Before that they are {estimates}."

    @property
    def summary(self) -> str:
        count = len(self.mistakes)
        if count == 0:
            found = "Nobody made a mistake." if all(self.exact) else "No clear mistake was found."
        else:
            found = "There was one mistake." if count == 1 else f"There were {count} mistakes."
        if self.unclear:
            numbers = listed([str(ply + 1) for ply in self.unclear], most=8)
            which = f"moves {numbers}" if self.unclear[1:] else f"move {numbers}"
            found += f" The estimates are too rough to tell about {which}."
        return f"{found} {self._turning_point()}".strip()

    def _turning_point(self) -> str:
        """A game may also slip away by steps too small to see, or be lost from its start."""
        winner, ply = self.game.winner, len(self.values) - 1
        if not winner:
            return ""
        while ply and self.exact[ply - 1] and self.values[ply - 1] == self.values[-1]:
            ply -= 1
        name = side_name(self.game.start, winner)
        if ply == 0:
            return f"{name} could force a win from the start."
        if self.exact[ply - 1] or ply == len(self.game.moves):
            return ""  # one of the mistakes shows it
        return f"By move {ply}, or sooner, {name} could force a win."

    def describe(self, mistake: Mistake) -> str:
        state = self.game.states[mistake.ply]
        side = side_name(state, state.player)
        played, best = move_name(state, mistake.played), move_name(state, mistake.best)
        before, after = mistake.before, mistake.before - mistake.loss
        if mistake.exact and before in RESULT_NAMES and after in RESULT_NAMES:
            cost = f"turned {RESULT_NAMES[int(before)]} into {RESULT_NAMES[int(after)]}"
        elif before > SMALLEST_MISTAKE > after:
            cost = "lost the lead"
        elif before > -SMALLEST_MISTAKE > after:
            cost = f"put {side} behind"
        else:  # a draw counts as half a win
            cost = f"cut {side}'s chances from {(1 + before) / 2:.0%} to {(1 + after) / 2:.0%}"
        doubt = "" if mistake.exact else ", by our estimate"
        return f"Move {mistake.ply + 1} ({side}): {played} {cost}{doubt}; {best} was better."

    def line_of(self, mistake: Mistake) -> Game:
        """The mistake and what follows it, from the position in which it was made."""
        return Game(self.game.states[mistake.ply], (mistake.played, *mistake.line))

    def describe_line(self, mistake: Mistake) -> str:
        if not mistake.line:
            return ""
        line = self.line_of(mistake)
        moves, end = Game(line.states[1], mistake.line), line.states[-1]
        answer = f"The answer to {move_name(line.start, mistake.played)} is {moves}"
        if not end.over:
            is_lost = mistake.exact and mistake.before - mistake.loss == -1
            return f"{answer}, on the way to a sure win." if is_lost else f"{answer}."
        result = f"{side_name(end, end.winner)} wins" if end.winner else "it is a draw"
        return f"{answer}, and {result}."

    def __str__(self) -> str:
        graph = "".join(BARS[round((value + 1) / 2 * (len(BARS) - 1))] for value in self.values)
        high = side_name(self.game.start, 1)
        lines = [f"Who was winning (high is good for {high}): {graph}", self.basis, self.summary]
        for mistake in self.mistakes:
            lines.append(f"- {self.describe(mistake)} {self.describe_line(mistake)}".rstrip())
        return "\n".join(lines)

    __repr__ = __str__


# The work that each backend does in about a second. A wide bitboard is slower.
PLAIN_WORK, WIDE_WORK, COMPILED_WORK = 25_000, 1_000_000, 10_000_000
SOLVING, ESTIMATING, ONE_ESTIMATE = 3.0, 6.0, 0.3  # the most such seconds for each job

SMALLEST_MISTAKE = 0.2  # of an estimated one. An estimator can be that far out with no noise at all
LARGEST_UNSEEN = 0.5  # if noise could hide a loss of this size, we say that we cannot tell
HINDSIGHT = 0.75  # the share of an estimated value that comes from how the game went on
EXACT_LINE, ESTIMATED_LINE = 10, 3  # the most plies to show

Evaluate = Callable[[State, float], Evaluation]  # given a position, and its share of the usual work


def review(game: Game, agent: Agent | None = None) -> Review:
    """Who was winning at each move, and each move that threw something away.

    It is exact where the solver reaches. Elsewhere it goes by the `agent`'s scores or, without one,
    by the strongest search that we have for the game.
    """
    if isinstance(game, Games):
        raise TypeError("review takes one game: pick it out, as in ttt.review(games[0])")
    if not isinstance(game, Game):
        raise TypeError(
            "review takes a game, such as board.game, ttt.replay(state, text) or "
            f"ttt.simulate(state, 1)[0], not {game!r:.60}"
        )
    with progress(len(game.states), "positions") as bar:
        return review_with_progress(game, agent, bar.update)


def review_with_progress(game: Game, agent: Agent | None, tick: Callable[[], object]) -> Review:
    """`tick` is called once for each of the game's states."""
    require_permission_to_search()
    require_no_secrets(game.start)
    if agent is not None:
        require_agent(agent)
        if not has_scores(agent):
            raise TypeError(
                f"a review needs an agent with scores(state), such as ttt.MCTS(); "
                f"{name_of(agent)} has none"
            )
    # It must not change the games that are played after it, nor depend on those before.
    with seeds.preserve_rng(), someone_waiting():
        seeds.reseed(0)
        return Reviewer(game).review(agent, tick)


class Reviewer:
    def __init__(self, game: Game) -> None:
        start = game.start
        self._game, self._has_dice = game, has_dice(start)
        self._solver = PlainBackend() if self._has_dice else engine_backend(start)
        self._speed = PLAIN_WORK
        if is_built_in(start) and self._solver.is_compiled:
            self._speed = WIDE_WORK if start.grid.is_wide else COMPILED_WORK
        self._solved: dict[State, Evaluation] = {}
        self._guessed: dict[tuple[State, float], Evaluation] = {}
        self._mistakes: list[Mistake] = []
        self._unclear: list[int] = []

    def review(self, agent: Any, tick: Callable[[], object]) -> Review:
        states = self._game.states
        unsolved = states[: self._solve_from_the_end(tick)]
        name = self._choose_estimator(agent, [state for state in unsolved if _is_a_choice(state)])

        # From the end again. `later` is the estimate for the position after this ply's move.
        estimates: list[Estimate] = []
        for ply, state in reversed(list(enumerate(states))):
            estimate = self._estimate(state, self._evaluate)
            if estimates and _is_a_choice(state):
                loss = self._judge(ply, later=estimates[0])
                estimate = _with_hindsight(state, estimate, estimates[0], loss)
            estimates.insert(0, estimate)
            if ply < len(unsolved):
                tick()

        mistakes = sorted(self._mistakes, key=lambda each: (-round(each.loss, 9), each.ply))
        budget = Budget(max_nodes=SOLVING * self._speed)
        mistakes = [replace(mistake, line=self._line(mistake, budget)) for mistake in mistakes]
        values, exact = [each.value + 0.0 for each in estimates], [each.exact for each in estimates]
        return Review(self._game, values, exact, mistakes, sorted(self._unclear), name)

    def _solve_from_the_end(self, tick: Callable[[], object]) -> int:
        """Solve the game's states until the budget is spent, and say how many are left."""
        budget = Budget(max_nodes=SOLVING * self._speed)
        for ply, state in reversed(list(enumerate(self._game.states))):
            is_a_roll = state.player == CHANCE and not state.over
            turns = filter(_is_a_choice, after_the_dice(state) if is_a_roll else [state])
            if not all(self._solve(turn, budget) for turn in turns):
                return ply + 1
            tick()
        return 0

    def _solve(self, state: State, budget: Budget) -> Evaluation | None:
        if state not in self._solved:
            try:
                if self._has_dice:
                    results = self._solver.expectimax(state, math.inf, budget)
                else:
                    margins = self._solver.solve(state, budget).values
                    results = {move: float(np.sign(margin)) for move, margin in margins.items()}
            except (OutOfBudget, Endless):
                return None
            wins = [
                m
                for m in state.moves()
                if (end := state.play(m)).over and end.winner == state.player
            ]
            self._solved[state] = proven(state, results | dict.fromkeys(wins, 1.0))
        return self._solved[state]

    def _choose_estimator(self, agent: Any, turns: list[State]) -> str:
        """Choose what to go by in these positions, and give its name."""
        self._work = self._speed * min(ONE_ESTIMATE, ESTIMATING / (2 * len(turns) or 1))
        self._estimator: Estimator
        if agent is not None:
            self._estimator = by_scores = ByScores(agent, turns)
            return name_of(agent) + ", with its scores squeezed into -1 to 1" * bool(
                by_scores.scale
            )
        if "engine" in expertise_of(self._game.start).networks():
            self._estimator = by_engine
            return "the engine"
        self._estimator = partial(by_tree_search, has_dice=self._has_dice)
        return "tree search"

    def _evaluate(self, state: State, share: float) -> Evaluation:
        return self._solved.get(state) or self._guess(state, share)

    def _guess(self, state: State, share: float) -> Evaluation:
        key = state, 1.0 if (state, 1.0) in self._guessed else share
        if key not in self._guessed:
            self._guessed[key] = self._estimator(state, share * self._work)
        return self._guessed[key]

    def _estimate(self, state: State, evaluate: Evaluate, share: float = 1.0) -> Estimate:
        """Before a roll it is the mean over every roll, since the one that came up is only luck."""
        if state.over:
            return Estimate(state.utility(X), exact=True)
        if state.player != CHANCE:
            return evaluate(state, share).estimate
        chances = after_the_dice(state).items()
        parts = [(chance, self._estimate(after, evaluate, chance)) for after, chance in chances]
        value = sum(chance * each.value for chance, each in parts)
        error = math.hypot(*(chance * each.error for chance, each in parts))
        return Estimate(round(value, 12), error, all(each.exact for _, each in parts))

    def _judge(self, ply: int, later: Estimate) -> float:
        """Note it if this ply was a mistake, or if we cannot tell. Give what it surely lost."""
        state, move = self._game.states[ply], self._game.moves[ply]
        evaluation, side = self._evaluate(state, 1.0), side_of(state)
        if move == evaluation.best:
            if Z * math.sqrt(2) * evaluation.estimate.error >= LARGEST_UNSEEN:
                self._unclear.append(ply)
            return 0

        # An estimate of -0.2 and then an exact -1 is no sign of a mistake, as the game may have
        # been lost already. So we compare an estimate with an estimate, made in the same way.
        evaluate = self._evaluate if evaluation.estimate.exact else self._guess
        best, played = (
            evaluation.by_move.get(each) or self._estimate(state.play(each), evaluate)
            for each in (evaluation.best, move)
        )
        if later.exact and side * later.value > side * played.value:
            played = later

        loss, noise = side * (best.value - played.value), Z * math.hypot(best.error, played.error)
        is_exact = best.exact and played.exact
        # With dice, a sure win is rare, so any result that is clearly less is a mistake.
        smallest = 1e-9 if is_exact or (best.exact and self._has_dice) else SMALLEST_MISTAKE
        is_beyond_noise = loss - noise >= smallest
        # Without dice, a move is no mistake if the game was lost already, or is won all the same.
        may_matter = (
            self._has_dice or side * best.value > -smallest and side * played.value < smallest
        )
        if is_beyond_noise and may_matter:
            before = side * best.value
            self._mistakes.append(Mistake(ply, move, evaluation.best, loss, is_exact, (), before))
        elif loss >= smallest or loss + noise >= LARGEST_UNSEEN:
            self._unclear.append(ply)
        return loss if is_beyond_noise else 0

    def _line(self, mistake: Mistake, budget: Budget) -> tuple[Move, ...]:
        """Find the best play for both sides after it, as far as the next roll."""
        state = self._game.states[mistake.ply + 1]
        line: list[Move] = []
        while len(line) < (EXACT_LINE if mistake.exact else ESTIMATED_LINE) and _is_a_choice(state):
            found = self._solve(state, budget) if mistake.exact else self._evaluate(state, 0.25)
            if found is None:
                break
            line.append(found.best)
            state = state.play(found.best)
        return tuple(line)


def _with_hindsight(state: State, own: Estimate, later: Estimate, loss: float) -> Estimate:
    """Bring an estimate into line with what followed, so that the graph falls only at a loss.

    Without this it would leap where the solver takes over. And the mover could always have played
    as they did, so their position is worth at least as much as the next one.
    """
    side = side_of(state)
    if own.exact or (later.exact and later.value == side):
        return own if own.exact else later
    by_hindsight = min(side * later.value + loss, 1)
    value = HINDSIGHT * by_hindsight + (1 - HINDSIGHT) * side * own.value
    return Estimate(side * max(value, side * later.value), own.error)


def _is_a_choice(state: State) -> bool:
    return not state.over and state.player != CHANCE
