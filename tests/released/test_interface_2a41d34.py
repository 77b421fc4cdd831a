"""What the user docs of 2a41d34 added, used as those pages have it."""

import inspect
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import ttt
from tests.released.test_interface import START, WON_IN_ONE, assert_compatible, is_png

RELEASE = Path(__file__).parent / "2a41d34"

SIGNATURES = {
    "Engine": lambda seconds=0.5, *, depth=None: 0,
    "Expectimax": lambda depth=None, heuristic=None: 0,
    "load_network": lambda name_or_path, explore=0.0, *, game=None: 0,
    "replay": lambda state, text: 0,
    "review": lambda game, agent=None: 0,
    "rehearse": lambda path, state=None, *, games=4, seconds=0.15: 0,
    "exam": lambda name, student: 0,
    "exam('gradient', 1).check": lambda answer, *, pending=False: 0,
    "exercise": lambda cases, *, mistakes=None, hint="": 0,
    "views.steps": lambda frames, from_start=False: 0,
    "views.blank_axes": lambda title, x="", y="", *, height=3.6, diagram=False: 0,
    "views.finished": lambda axes: 0,
    "views.tree": lambda root, title="": 0,
    "views.Node": lambda label, children=(), shape="leaf", look="plain", edge="", note="": 0,
    "views.with_progress": lambda items, unit="steps": 0,
    "views.claim": lambda holds, words: 0,
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_parameters_keep_their_names_places_and_defaults(name):
    assert_compatible(name, SIGNATURES[name])


@dataclass(frozen=True)
class Dare(ttt.State):
    player: int = ttt.X
    winner: int | None = None

    def chances(self):
        return {face: 1 / 6 for face in range(1, 7)}

    def moves(self):
        if self.over:
            return []
        return list(self.chances()) if self.player == ttt.CHANCE else ["stop", "roll"]

    def play(self, move):
        if move == "roll":
            return Dare(ttt.CHANCE)
        return Dare(ttt.O, ttt.DRAW if move == "stop" else ttt.O if move <= 2 else ttt.X)


@dataclass(frozen=True)
class Nim(ttt.State):
    heaps: tuple = (1, 2, 4)
    player: int = ttt.X

    declaration = ttt.Declaration(
        heuristic=lambda state, player: 0.25,
        move_name=lambda state, move: f"{move[1]}from{move[0]}",
        move_squares=lambda state, move: [],
        inputs=lambda state: state.heaps,
        symmetries=[np.flip],
    )

    @property
    def winner(self):
        return None if any(self.heaps) else 3 - self.player

    def moves(self):
        return [(heap, n + 1) for heap, size in enumerate(self.heaps) for n in range(size)]

    def play(self, move):
        heaps = list(self.heaps)
        heaps[move[0]] -= move[1]
        return Nim(tuple(heaps), 3 - self.player)


def test_the_engine():
    found = ttt.Engine(seconds=None, depth=9).search(WON_IN_ONE)
    assert (found.move, found.value, found.depth) == ((0, 2), 1, 5) and found.nodes > 0
    assert ttt.Engine()(WON_IN_ONE) == (0, 2) and set(ttt.Engine().scores(START).values()) == {0}
    assert ttt.Engine(None, depth=16).search(ttt.Othello(4)).value == -10


def test_dice():
    assert ttt.Expectimax().scores(Dare()) == pytest.approx({"stop": 0, "roll": 1 / 3})
    assert ttt.Expectimax(depth=1, heuristic=ttt.heuristics.zero)(Dare()) == "roll"
    with pytest.raises(ValueError):
        ttt.solve(Dare())


def test_a_declaration(tmp_path):
    assert ttt.solve(Nim()) == (1, (2, 1)) and ttt.AlphaBeta(1).search(Nim()).value == 0.25
    assert ttt.replay(Nim(), "1from2").moves[0] == (2, 1)
    network = ttt.train(ttt.simulate(Nim(), 50, seed=1), hidden=(4,), epochs=1)
    network.save(tmp_path / "nim.npz")
    assert ttt.load_network(tmp_path / "nim.npz", game=Nim()).encoding == "declared"


def test_replays_and_reviews():
    game = ttt.replay(START, "b2 b1 a1 c3 a2 a3 c2")
    assert game.winner == ttt.X and ttt.replay(game.start, str(game)).moves == game.moves
    report = ttt.review(game, agent=None)
    assert report.game is game and list(report.values) == [0, 0, *[1] * 6] and all(report.exact)
    [mistake] = report.mistakes
    assert (mistake.ply, mistake.played, mistake.loss, mistake.exact) == (1, (0, 1), 1, True)
    assert mistake.best in [(0, 0), (0, 2), (2, 0), (2, 2)] and mistake.line and "b1" in str(report)
    board = ttt.play(START)
    board.move("b2")
    assert list(board.game.moves) == [(1, 1)] and ttt.Othello.SIDES[ttt.X] == "Black"


QUESTIONS = json.loads((RELEASE / "questions.json").read_text())


@pytest.mark.parametrize("key", QUESTIONS)
def test_a_student_keeps_the_question_that_they_were_given(key):
    text, answer = QUESTIONS[key]
    question = ttt.exam(*key.split(": "))
    assert repr(question) == text
    if key.endswith("20271234"):
        question.check(answer)


def test_an_exercise_of_ones_own():
    """In another process, since an exercise cannot be removed again."""
    code = f"from {__name__} import add_an_exercise; add_an_exercise()"
    subprocess.run([sys.executable, "-c", code], cwd=RELEASE.parents[2], check=True)


def add_an_exercise():
    @ttt.exercise(
        lambda rng: [1, 2, rng.randint(3, 9)],
        mistakes={"it doubles": lambda n: 2 * n},
        hint="multiply it by itself",
        same=lambda answer, expected: abs(answer) == expected,
    )
    def released_square(n):
        return n * n

    ttt.check("released_square", lambda n: -n * n)
    with pytest.raises(AssertionError, match="it doubles"):
        ttt.check("released_square", lambda n: n + n)


def test_a_rehearsal(tmp_path):
    (tmp_path / "mine.py").write_text("1 / 0\ndef agent(state):\n    return state.moves()[0]\n")
    result = ttt.rehearse(tmp_path / "mine.py", START, games=2, seconds=1)
    assert len(result.matches["random"].games) == 2 and "ZeroDivisionError" in result.notes[0]


def test_views(tmp_path):
    views = ttt.views
    axes = views.blank_axes("title", x="x", y="y", height=2, diagram=False)
    axes.plot([0, 1], color=views.style.BLUE)
    leaves = [views.Node("1", look="chosen", edge="a"), views.Node("2", look="faded", note="cut")]
    root = views.Node("2", leaves, shape="max", look="current")
    assert is_png(views.finished(axes)) and is_png(views.tree(root, title="title"))
    views.picture(START).image.save(tmp_path / "board.png")
    assert (tmp_path / "board.png").read_bytes().startswith(b"\x89PNG")
    assert list(views.with_progress("ab", unit="letters")) == ["a", "b"]
    with pytest.raises(AssertionError, match="the words"):
        views.claim(False, "the words")
    for name in "monte_carlo", "solver", "td", "expectimax", "aggressive", inspect.isclass:
        assert "def " in views.source(name).data
