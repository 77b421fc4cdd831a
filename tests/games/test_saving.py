from dataclasses import dataclass

import pytest

import ttt
from docs.examples.draughts import Draughts
from docs.examples.kuhn_poker import Kuhn
from tests.own_games import ConnectFour, Mancala, Nim, Pig

STARTS = [
    ttt.TicTacToe(),
    ttt.TicTacToe(12, 4, reverse=True),
    ttt.TicTacToe.from_text("X.. .O. ..."),
    ttt.Isolation(5),
    ttt.Othello(),
    ttt.Othello(4),
    *(game() for game in (ConnectFour, Mancala, Nim, Pig, Draughts, Kuhn)),
]


@pytest.mark.parametrize("start", STARTS, ids=lambda start: repr(start)[:30])
def test_a_matchs_games_come_back_with_who_played_them(start, tmp_path):
    def zoë(view):
        return view.moves()[0]

    games = ttt.match(start, zoë, ttt.Random(), 4, seed=1).games
    games.save(tmp_path / "games.txt")
    back = ttt.read_games(tmp_path / "games.txt", start=start)
    assert back == games and list(back.winners) == list(games.winners)
    assert [game.tags for game in back] == [game.tags for game in games]
    assert [list(game.tags.values()) for game in back[:2]] == [
        ["zoë", "Random()"],
        ["Random()", "zoë"],
    ]


@pytest.mark.parametrize("start", [ttt.TicTacToe(), Nim()], ids=repr)
def test_a_tag_stays_text(start, tmp_path):
    name = 'a "b" \\ ] [Event "c"'
    table = ttt.tournament(start, {name: ttt.Random(), "other": ttt.Random()}, games=2)
    table.matches[name, "other"].games.save(tmp_path / "games.pgn")
    assert ttt.read_games(tmp_path / "games.pgn", start=start)[0].tags == {"X": name, "O": "other"}


@pytest.mark.parametrize(
    "saved, asked",
    [(ttt.TicTacToe(reverse=True), ttt.TicTacToe()), (Mancala(), ConnectFour()), (Nim(), None)],
    ids=repr,
)
def test_games_are_not_read_by_another_games_rules(saved, asked, tmp_path):
    ttt.simulate(saved, 3).save(tmp_path / "games.txt")
    with pytest.raises(ValueError, match=f"start from {type(saved).__name__}"):
        ttt.read_games(tmp_path / "games.txt", start=asked)


def test_a_typed_file_of_ones_own_game(tmp_path):
    (tmp_path / "games.txt").write_bytes(b"My games\r\n\r\n0 1  0 1 0 1 0\r\n2, 2\r\n")
    games = ttt.read_games(tmp_path / "games.txt", start=ConnectFour())
    assert list(games.winners) == [ttt.X, -1] and games[1].moves == (2, 2)
    (tmp_path / "games.txt").write_text("0 1\n0 9\n")
    with pytest.raises(ValueError, match="line 2, ply 2"):
        ttt.read_games(tmp_path / "games.txt", start=ConnectFour())


def test_games_that_could_not_be_read_back_do_not_replace_a_file(tmp_path):
    @dataclass(frozen=True)
    class Vague(Nim):
        declaration = ttt.Declaration(move_name=lambda state, move: "take")

    (tmp_path / "games.txt").write_text("earlier")
    with pytest.raises(ValueError, match="both called 'take'"):
        ttt.simulate(Vague(), 1).save(tmp_path / "games.txt")
    assert (tmp_path / "games.txt").read_text() == "earlier"
