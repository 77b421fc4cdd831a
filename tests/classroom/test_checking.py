"""What `ttt.check` does around any exercise: its messages, its limits, and its own process."""

import ctypes
import math
import os
import subprocess
import sys
import threading
import time
from dataclasses import replace

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

import ttt
from tests.classroom import answers
from tests.classroom.sheets import answer_from, diagnosis, edited, solutions
from ttt_classroom.checker import supervision
from ttt_classroom.checker.diagnosis import COMMON_MISTAKES
from ttt_classroom.checker.exercises import EXERCISES, Exercise


def message(name, answer, **settings):
    with pytest.raises(AssertionError) as caught:
        ttt.check(name, answer, **settings)
    return str(caught.value)


def test_a_right_answer_passes_quietly_outside_a_notebook(capfd):
    def chatty(state):
        print("thinking")
        return answers.cached(state)

    assert ttt.check("Minimax ", chatty) is None
    assert capfd.readouterr() == ("", "")


def test_a_diagnosis_is_small_drawn_and_repeatable():
    first, second = [message("minimax", answers.negamax("tie", answers.shuffled)) for _ in range(2)]
    assert first == second and len(first.splitlines()) < 20
    assert all(part in first for part in ("└─", "Your function played", "What is right"))


def prints_its_move(state):
    print(state.moves()[0])


def recurses(state):
    return recurses(state)


def last_move_tried(state):
    while not state.over:
        move = state.moves()[-1]
        state = state.play(move)
    return move


def adds_to_its_default(state, chances={}):  # noqa: B006
    chances[0] = chances.get(0, 0) + 1
    return chances


COMMON = {
    "never returns": ("minimax", prints_its_move),
    "called": ("minimax", (0, 0)),
    "next state": ("minimax", lambda state: state.play(answers.cached(state))),
    "number": ("minimax", lambda state: 0),
    "several moves": ("minimax", lambda state: state.moves()),
    "move and value": ("minimax", lambda state: (1, state.moves()[0])),
    "deeper move": (
        "minimax",
        lambda state: last_move_tried(state) if state.node.size() > 5 else answers.cached(state),
    ),
    "taken square": ("monte_carlo", answers.monte_carlo("occupied")),
    "opposite": (
        "value_targets",
        lambda states: [-states[-1].utility(s.player) for s in states[:-1]],
    ),
    "remembers": ("length_chances", adds_to_its_default),
    "endless recursion": ("minimax", recurses),
    "one game": ("minimax", lambda state: state.board.size and state.moves()[0]),
    "library": ("minimax", lambda state: ttt.solve(state)[1]),
}


@pytest.mark.parametrize("key", COMMON_MISTAKES)
def test_each_common_mistake_is_named(key):
    assert diagnosis(*COMMON[key]).cause == COMMON_MISTAKES[key]


@pytest.mark.parametrize("searcher", [ttt.Perfect(), ttt.AlphaBeta(), ttt.MCTS()])
def test_the_librarys_searchers_are_refused_only_inside_a_check(searcher):
    assert diagnosis("minimax", searcher).cause == COMMON_MISTAKES["library"]
    assert ttt.solve(ttt.TicTacToe())[0] == 0


def test_an_error_is_shown_at_the_students_own_line():
    said = message(
        "minimax", answer_from("minimax", edited("minimax", "best = -1", "best = 1 / 0"))
    )
    assert "ZeroDivisionError" in said and "`best = 1 / 0`" in said


def test_the_wrong_parameters_are_named():
    assert "must be (state)" in message("minimax", lambda: 0)


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (("best, -value", "best, value"), "best = max(best, value(state.play(move)))"),
        (("if state.over", "if state.winner"), "if state.winner:"),
        (("best = -1", "best = 0"), "best = 0"),
        (("        return best", "            return best"), "return best"),
    ],
)
def test_the_line_at_fault_is_found_by_mending_it(change, line):
    said = message("minimax", answer_from("minimax", edited("minimax", *change)))
    assert f"Look at `{line}`." in said and "alpha" not in said


def test_the_kind_of_slip_is_said_if_only_one_kind_of_change_mends_it():
    answer = answer_from("exact_chance", edited("exact_chance", "state.over", "state.winner"))
    assert "`if state.winner:`. Its test takes 0 to be false" in message("exact_chance", answer)


def test_if_either_of_two_lines_would_mend_it_both_are_given():
    said = message("ucb", answer_from("ucb", edited("ucb", "count + bonus", "count - bonus")))
    assert "`bonus = c *" in said and "count - bonus)`" in said and "any one of them" in said


def test_a_planted_bug_is_left_for_the_student_to_find():
    planted = answer_from("update_path", edited("update_path", "reversed(path)", "path"))
    assert "Look at" not in message("update_path", planted)


@pytest.fixture
def quick(monkeypatch):
    """An exercise with short limits."""
    exercise = Exercise((), lambda attempt: attempt(), call_seconds=0.3, points_to_lines=False)
    monkeypatch.setitem(EXERCISES, "quick", exercise)
    monkeypatch.setattr(supervision, "SILENCE", replace(supervision.SILENCE, processor_seconds=3))
    monkeypatch.setattr(supervision, "MOST_BYTES", 5e8)


def spins():
    while True:
        math.factorial(50)


def swallows_every_error():
    while True:
        try:
            spins()
        except BaseException:
            pass


def recurses_without_limit():
    sys.setrecursionlimit(10**6)
    recurses(None)


def hoards():
    kept = []
    while True:
        try:
            kept.append(b"x" * 10**7)
        except BaseException:
            pass


def leaves_a_thread_and_fails():
    threading.Thread(target=spins).start()
    raise ValueError


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (spins, "still running after 0.3 seconds"),
        (swallows_every_error, "stopped"),
        (lambda: 10**10**9, "stopped"),
        (recurses_without_limit, "goes on calling itself"),
        (hoards, "stopped"),
        (leaves_a_thread_and_fails, "ValueError"),
        (lambda: sys.exit(), "SystemExit"),
        (lambda: input(), "EOFError"),
        (lambda: os._exit(1), "brought down"),
        (lambda: ctypes.string_at(0), "brought down"),
    ],
)
def test_nothing_in_an_answer_harms_the_caller_or_outlives_the_check(quick, answer, words):
    processes, limit = psutil.Process().children(), sys.getrecursionlimit()
    assert words in message("quick", answer)
    assert psutil.Process().children() == processes and sys.getrecursionlimit() == limit


def test_time_spent_waiting_for_the_processor_does_not_count(quick):
    ttt.check("quick", lambda: time.sleep(1))


def test_compiling_does_not_count(quick, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    ttt.check("quick", lambda: ttt.heuristics.features(ttt.Othello(), ttt.X))


def test_an_answer_that_cannot_leave_this_process_is_checked_in_it():
    lock = threading.Lock()

    def locked(totals, pulls, c):
        with lock:
            return 0

    assert "returned 0" in message("ucb", locked)


def test_it_works_from_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        f"import ttt\n{solutions()['winner'][1]}\nttt.check('winner', winner)\nprint(1)"
    )
    assert subprocess.run([sys.executable, script], capture_output=True).stdout.strip() == b"1"


def test_unknown_names_and_unwritten_answers(capsys, monkeypatch):
    def stub(state):
        raise NotImplementedError

    with pytest.raises(ValueError, match="did you mean 'minimax'"):
        ttt.check("minmax", stub)
    ttt.check("minimax", stub, pending=True)
    assert "Still to do" in capsys.readouterr().out
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert "Still to do" in message("minimax", stub, pending=True)


def test_the_explored_tree_is_drawn_beside_what_is_needed(capsys):
    message("alphabeta", answers.negamax("no pruning"), draw=True)
    yours, needed = capsys.readouterr().out.split("Alpha-beta")
    assert "visits 27 of the 27" in yours and "needs 27" not in needed


def test_a_notebook_shows_a_tick_or_a_panel_and_no_traceback():
    sources = [
        f"import ttt\n{solutions()['winner'][1]}\nttt.check('winner', winner)",
        "def winner(board):\n    return '<b>$1$</b>'\nttt.check('winner', winner)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute()
    passed, failed = notebook.cells
    assert "✓" in passed.outputs[-1].data["text/html"]

    _notice, panel, error = failed.outputs
    assert "<img" in panel.data["text/html"] and "&lt;b&gt;$1$" in panel.data["text/html"]
    assert (error.ename, error.traceback) == (
        "CheckFailed",
        ["AssertionError: winner is not right yet."],
    )
    assert "What is right" in error.evalue


def test_a_made_up_game_is_drawn_whichever_check_uses_it():
    assert "└─" in message("mcts", lambda state, simulations: state.moves()[-1])
