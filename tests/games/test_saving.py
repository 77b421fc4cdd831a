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
    with pytest.raises(ValueError, match="could mean other moves"):
        ttt.simulate(Vague(), 9, seed=0).save(tmp_path / "games.txt")
    assert (tmp_path / "games.txt").read_text() == "earlier"


@dataclass(frozen=True)
class Take(ttt.State):
    """Take one number, or two neighbours."""

    left: tuple = (1, 2, 3, 4)
    player: int = ttt.X

    @property
    def winner(self):
        return None if self.left else 3 - self.player

    def moves(self):
        return [(n,) for n in self.left] + [(n, n + 1) for n in self.left if n + 1 in self.left]

    def play(self, move):
        return type(self)(tuple(n for n in self.left if n not in move), 3 - self.player)


@pytest.mark.parametrize(
    "name",
    [
        lambda move: " ".join(map(str, move)),
        lambda move: ", ".join(map(str, move)),
        lambda move: "".join(map(str, move)) + ".",
        lambda move: "abcd"[move[0] - 1] if len(move) == 1 else "ABC"[move[0] - 1],
    ],
)
def test_a_name_means_one_move_whether_it_is_saved_printed_or_typed(name, tmp_path):
    class Named(Take):
        declaration = ttt.Declaration(move_name=lambda state, move: name(move))

    games = ttt.simulate(Named(), 40, seed=1)
    games.save(tmp_path / "games.txt")
    assert ttt.read_games(tmp_path / "games.txt", start=Named()) == games
    assert [ttt.replay(Named(), str(game)) for game in games] == games
    for move in Named().moves():
        board = ttt.play(Named())
        board.move(name(move))
        assert board.game.moves == (move,)


def test_a_file_of_games_over_100_megabytes_is_refused(tmp_path):
    with open(tmp_path / "games.txt", "wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(ValueError, match="100 MB"):
        ttt.read_games(tmp_path / "games.txt")
