from dataclasses import dataclass

import pytest

import ttt
from tests.helpers import Row
from tests.own_games import ConnectFour, Generated, Mancala, Nim, Pig


@dataclass(frozen=True)
class Words(ttt.State):
    """Its moves' names run into each other."""

    left: int = 3
    player: int = ttt.X

    @property
    def winner(self):
        return None if self.left else self.player

    def moves(self):
        return [[], ["up", "UP", "on top, then up"], ["go", "go on"], ["1.", "2", "-2"]][self.left]

    def play(self, move):
        return Words(self.left - 1, 3 - self.player)


STARTS = [
    ttt.TicTacToe(),
    ttt.TicTacToe(19, 5),
    ttt.Isolation(),
    ttt.Othello(4),
    ttt.Othello().play("f5"),
    *(Row(), ConnectFour(), Mancala(), Nim(), Pig(), Generated(1, dice=True), Words()),
]


@pytest.mark.parametrize("start", STARTS, ids=lambda start: type(start).__name__)
def test_a_games_text_gives_the_game_back(start):
    for game in ttt.simulate(start, 25, seed=1):
        assert ttt.replay(start, str(game)) == game
        assert ttt.replay(start, f"\ufeff {game}\r\n".replace(" ", "\n ")) == game
    assert ttt.replay(start, " ").moves == ()


@pytest.mark.parametrize(
    ("start", "text", "clean"),
    [
        (ttt.TicTacToe(15, 5), "My game\n1. H12 h1\n2. a15,O15", "h12 h1 a15 o15"),
        (ttt.TicTacToe(15, 5), "h12h1a15", "h12 h1 a15"),
        (ttt.Othello(), '[Event "x"]\n1. F5 {best} d6 *', "f5 d6"),
        (ttt.TicTacToe(), "X: b2 {good}, O: a1", "b2 a1"),
        (ConnectFour(), "2231", "2 2 3 1"),
        (ConnectFour(), "1. 2 2\n2. 3, 1", "2 2 3 1"),
        (Nim(), "(0,1); ( 2 , 4 )", "(0, 1) (2, 4)"),
        (Row(), "A1c1", "a1 c1"),
        (Pig(), "Roll 4, HOLD", "roll 4 hold"),
    ],
)
def test_moves_as_people_type_them(start, text, clean):
    assert str(ttt.replay(start, text)) == clean


@pytest.mark.parametrize(
    ("start", "text", "why"),
    [
        (ttt.TicTacToe(), "b2 a1 b2", "ply 3: b2 is taken"),
        (ttt.TicTacToe(), "hello", "has no move in it"),
        (ttt.Othello(), "f5 d6 32-32\nf5 f6", "2 games"),
        (ConnectFour(), "2 2 9", "ply 3: '9' cannot be played; the legal moves are 0, 1"),
        (Nim((1,)), "(0, 1) (0, 1)", "ply 2: .* the game is over"),
        (Nim(), "x" * 2_000_000, "at most"),
    ],
    ids=range(6),
)
def test_a_wrong_move_is_named_with_its_ply(start, text, why):
    with pytest.raises(ValueError, match=why):
        ttt.replay(start, text)
