import io

import pytest

from ttt.__main__ import main


@pytest.mark.parametrize(
    ("flags", "typed", "status", "said"),
    [
        (
            "--opponent person",
            "A1\nb1\n\na1\nzz\na2\nb2\nundo\nb2\na3\n",
            0,
            "The line is a1, a2 and a3",
        ),
        ("--opponent minimax --size 5", "", 0, "limited minimax plays instead"),
        ("--game Othello --size 4 --x greedy --o random", "", 0, "Black "),
        (
            "--game isolation --side o --opponent random",
            "moves\nscores\nquit\n",
            0,
            "Random played",
        ),
        ("--size 2", "", 2, "size must be"),
        ("--game othello --k 3", "", 2, "--k is for tic-tac-toe"),
        ("--game isolation --opponent greedy", "", 2, "cannot play this game"),
        ("--opponent nobody", "", 2, "neither a file nor"),
    ],
)
def test_the_terminal(flags, typed, status, said, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert main(["play", *flags.split()]) == status
    assert said in "".join(capsys.readouterr())


def test_ctrl_c_in_the_terminal(monkeypatch):
    def interrupted(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupted)
    assert main(["play"]) == 0


def test_a_finished_game_gives_its_reason_and_can_be_reviewed(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nb1\na1\nc3\na3\nc1\na2\nY\n"))
    assert main(["play", "--opponent", "person"]) == 0
    printed = capsys.readouterr().out
    assert "X made 3 in a row" in printed and "The moves were: b2 b1 a1 c3 a3 c1 a2" in printed
    assert "Move 2 (O): b1 turned a draw into a loss" in printed
