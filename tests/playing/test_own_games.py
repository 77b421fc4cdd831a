"""Games of one's own on the board, in the terminal, and in a class's tournament."""

import csv
import io
import shutil

import pytest

import ttt
from tests.helpers import ROOT, Row
from tests.own_games import ConnectFour, Mancala, Nim, Pig
from tests.playing.front_end import buttons, send
from ttt.__main__ import main


@pytest.fixture
def game_file(tmp_path):
    return shutil.copy(ROOT / "tests/own_games.py", tmp_path / "this_years_games.py")


def test_a_game_with_no_board_gets_its_text_and_a_button_for_each_move():
    board = ttt.play(Nim((1, 2)), None, ttt.Perfect())
    assert "heap 1: ||" in board.view["frames"][0]["text"]
    assert list(buttons(board)) == ["(0, 1)", "(1, 1)", "(1, 2)"]
    send(board, "button", index=buttons(board)["(1, 1)"])
    send(board, "step")
    assert sum(board.state.heaps) == 1 and "Perfect player played (" in board.message
    board.move("b1" if board.state.heaps[0] else "b2")
    assert "cannot be played; the legal moves are (" in board.message


def test_a_click_anywhere_in_a_column_drops_there():
    board = ttt.play(ConnectFour())
    for square in ("b1", "b4", "b3", "b1"):
        board.move(square)
    assert board.game.moves == (1, 1, 1, 1)
    assert {cell % 5 for cell in board.view["choices"]["landings"]} == {0, 2, 3, 4}
    assert board.view["layout"]["headings"][0] == list("01234")
    assert not ttt.play(Row()).view["layout"]["drops"]


def test_a_person_gets_their_extra_turn():
    board = ttt.play(Mancala(), None, ttt.Random())
    board.move(1)
    assert board.state == Mancala().play(1) and list(buttons(board)) == ["0", "2"]


def test_the_board_rolls_the_dice():
    board = ttt.play(Pig().play("roll"))
    assert board.state.player != ttt.CHANCE and "The dice give" in board.message
    board.move(" ROLL ")
    assert board.state.player != ttt.CHANCE and list(buttons(board)) == ["roll", "hold"]


def test_a_declared_name_is_typed_and_the_move_itself_is_passed():
    class FromOne(ConnectFour):
        declaration = ttt.Declaration(move_name=lambda state, move: str(move + 1))

    for given, column in ("1", 0), (1, 1), ("c4", 2):
        board = ttt.play(FromOne())
        board.move(given)
        assert board.state.board[3][column] == ttt.X


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("Nim", "2 1\nscores\n", ["heap 2: |||\n", "The moves are (0, 1), "]),
        ("Pig", "roll\nhold\n", ["The dice give", "Tree search played"]),
        ("ConnectFour", "7\n2\n", ["7 cannot be played", "alpha-beta played"]),
    ],
)
def test_the_terminal_plays_a_game_from_a_file(name, typed, said, game_file, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert main(["play", "--game", f"{game_file}:{name}", "--seed", "1"]) == 0
    printed = capsys.readouterr().out
    assert [words for words in said if words not in printed] == []


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["{}"], "FILE.py:Name"),
        (["{}:nim"], "its games are ConnectFour, Mancala, Nim"),
        (["{}:Generated"], "Generated() must give the starting state"),
        (["{}.py:Nim"], "there is no file"),
        (["{}:Nim", "--size", "4"], "--size is for the built-in games"),
    ],
)
def test_a_wrong_game_is_named(flags, why, game_file, capsys):
    assert main(["play", "--game", flags[0].format(game_file), *flags[1:]]) == 2
    assert why in capsys.readouterr().err


def test_a_tournament_on_a_game_from_a_file(game_file, tmp_path, capsys):
    distributed = pytest.importorskip("distributed")
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "careful.py").write_text(
        "from this_years_games import Pig\n"
        "def agent(state):\n"
        "    assert isinstance(state, Pig)\n"
        "    return 'hold' if state.total > 7 else 'roll'"
    )

    def standings(out, *flags):
        terms = ["--game", f"{game_file}:Pig", "--games", "6", "--seconds", "2", *flags]
        assert main(["tournament", str(folder), *terms, "--out", str(tmp_path / out)]) == 0
        with open(tmp_path / out / "standings.csv", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        on_dask = standings("dask", "--scheduler", cluster.scheduler_address)
    assert standings("here", "--workers", "2") == on_dask
    assert len(on_dask) == 3 and {row["forfeits"] for row in on_dask} == {"0"}

    standings("here")
    assert "0 matches to play" in capsys.readouterr().out
    game_file.write_text(game_file.read_text().replace("goal: int = 15", "goal: int = 9"))
    standings("here")
    assert "3 matches to play" in capsys.readouterr().out
