import ast
import random
import sys
from collections import Counter
from dataclasses import dataclass

import pytest

import ttt
from tests.core.trees import Tree
from tests.helpers import ROOT
from tests.own_games import Mancala, Pig
from ttt.core import game_loop, state
from ttt.core.game_loop import play_game, roll
from ttt.core.state import opponent
from ttt.core.validation import choices, outcomes


@dataclass(frozen=True)
class Dice(ttt.State):
    odds: object
    listed: tuple = ("a", "b")
    player: int = ttt.CHANCE
    winner: None = None

    def chances(self):
        return self.odds

    def moves(self):
        return self.listed

    def play(self, move):
        return self


def test_the_core_imports_only_the_standard_library_and_numpy():
    for path in (ROOT / "ttt/core").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [node.module] if isinstance(node, ast.ImportFrom) else []
            names += [each.name for each in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                is_standard = name.split(".")[0] in {*sys.stdlib_module_names, "numpy"}
                assert is_standard or name.startswith("ttt.core."), (path, name)


def test_the_example_game_is_a_game():
    names = {"dataclass": dataclass, **vars(state)}
    exec("if True:\n" + state.__doc__.split("wins:\n")[1], names)
    assert [ttt.solve(names["Matches"](left))[0] for left in range(1, 7)] == [1, 1, -1] * 2


def test_results_and_opponents():
    assert (ttt.X, ttt.O, ttt.DRAW, ttt.CHANCE, ttt.PASS) == (1, 2, 0, -1, "pass")
    assert [Tree(end).utility(side) for end in "XO=" for side in (1, 2)] == [1, -1, -1, 1, 0, 0]
    assert (opponent(ttt.X), opponent(ttt.O)) == (ttt.O, ttt.X)
    for call in (opponent, Tree("X").utility):
        with pytest.raises(ValueError, match="a player is ttt.X"):
            call(0)
    for wrong in (-1, "X", False):
        with pytest.raises(
            ValueError, match=f"a winner is ttt.X, ttt.O or ttt.DRAW, not {wrong!r}"
        ):
            Dice({}, winner=wrong).utility(ttt.X)
    for call in (choices, lambda state: next(play_game(state, {}))):
        with pytest.raises(ValueError, match="a player is .* not 0"):
            call(Dice({}, player=0))
    with pytest.raises(ValueError, match="not over"):
        Tree((1, 2)).utility(ttt.X)


def test_choices_catches_dice_and_a_forgotten_draw():
    with pytest.raises(ValueError, match="Dice has dice.*Expectimax"):
        choices(Dice({}))
    with pytest.raises(ValueError, match="Is a draw forgotten"):
        choices(Tree(()))


@pytest.mark.parametrize(
    ("odds", "why"),
    [
        ({"a": 0.5, "b": 0.4}, "add up to 1, but they add up to 0.9 "),
        ({"a": 0.5, "b": 0.50001}, "add up to 1.00001 "),
        ({"a": 1.5, "b": -0.5}, "gives -0.5 for 'b'"),
        ({"a": float("nan"), "b": 1}, "gives nan for 'a'"),
        ({"a": "half", "b": 0.5}, "gives 'half' for 'a'"),
        ({"a": 0.5, "c": 0.5}, "the same moves"),
        ([0.5, 0.5], "needs a method chances"),
    ],
)
def test_wrong_chances_are_named(odds, why):
    with pytest.raises((ValueError, TypeError), match=why):
        outcomes(Dice(odds))


def test_a_game_with_no_chances_is_named():
    with pytest.raises(TypeError, match="needs a method chances"):
        outcomes(Tree((1,), ttt.CHANCE))


def test_the_dice_fall_as_their_chances_say():
    assert outcomes(Dice({"a": 1, "b": 0})) == {"a": 1.0}
    loaded = Dice({"a": 0.2, "b": 0.8})
    assert Counter(roll(loaded) for _ in range(3000))["a"] == pytest.approx(600, abs=90)
    own_rolls = [[roll(loaded, rng) for _ in range(50)] for rng in map(random.Random, (1, 1))]
    assert own_rolls[0] == own_rolls[1]


@pytest.mark.parametrize("start", [Mancala(), Pig()])
def test_each_agent_is_asked_on_its_own_turns_and_no_others(start):
    def agent(side):
        def choose(state):
            assert state.player == side
            return state.moves()[0]

        return choose

    state = start
    for move, after in play_game(start, {side: agent(side) for side in (1, 2)}):
        assert after == state.play(move)
        state = after
    assert state.over


def test_a_game_with_no_end_is_stopped(monkeypatch):
    monkeypatch.setattr(game_loop, "LONGEST_GAME", 7)
    played = []
    with pytest.raises(ValueError, match="not ended after 7 moves"):
        played.extend(play_game(Dice({"a": 0.5, "b": 0.5}), {}))
    assert len(played) == 7


def test_a_game_rolls_with_the_generator_that_it_is_given():
    def rolls():
        game = play_game(Dice({"a": 0.3333333, "b": 0.6666666}), {}, random.Random(1))
        return [next(game)[0] for _ in range(40)]

    assert rolls() == rolls()
