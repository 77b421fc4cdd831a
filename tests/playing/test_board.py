import io
import wave

import pytest

import ttt
from tests.helpers import Row
from ttt.__main__ import main
from ttt.playing import opponents, sounds
from ttt.views import search_steps, steps, visit_tree


def first_free(state):
    return state.moves()[0]


def button(board, label):
    return next(w for w in board.children[-2].children if w.description == label)


def test_a_whole_game_with_a_double_click_and_an_undo():
    board = ttt.play(ttt.TicTacToe(), o=first_free)
    squares = board._squares.buttons
    squares[1, 1].click()
    assert "first_free played a1 in" in board.message
    squares[1, 1].click()
    assert board.state == ttt.TicTacToe.from_text("O.. .X. ...") and "b2 is taken" in board.message
    button(board, "Undo").click()
    assert board.state == ttt.TicTacToe() and not squares[1, 1].description.strip()
    for move in ("a3", " B 3 ", (2, 2)):
        board.move(move)
    assert "You win" in board._headline.value
    assert [at for at in squares if "ttt-line" in squares[at]._dom_classes] == [
        (2, 0),
        (2, 1),
        (2, 2),
    ]
    assert bytes(board._audio.value).startswith(b"RIFF")
    button(board, "New game").click()
    assert board.state == ttt.TicTacToe()


@pytest.mark.parametrize(
    ("agent", "why"),
    [
        (lambda s: eval("<b>"), "SyntaxError"),
        (lambda s: "b2", "illegal move"),
        (lambda s: "<b>", "not a move"),
    ],
)
def test_a_failing_agent_leaves_the_game_intact(agent, why):
    board = ttt.play(ttt.TicTacToe(), o=agent)
    board.move("b2")
    assert (
        why in board.message
        and "<b>" not in board._notes.value
        and "<lambda>" not in board._notes.value
    )
    board.move("a1")
    assert board.state == ttt.TicTacToe().play("b2")


def test_two_agents_step_or_play_out():
    board = ttt.play(ttt.Isolation(), ttt.Random(), ttt.AlphaBeta(2))
    button(board, "Step").click()
    assert board.state.player == ttt.O
    button(board, "Play out").click()
    assert board.state.over


def test_scores_and_mute():
    board = ttt.play(ttt.TicTacToe.from_text("XX. OO. ..."), o=ttt.AlphaBeta())
    button(board, "Show scores").value = button(board, "Mute").value = True
    assert board._squares.buttons[0, 2].description == "win 1"
    board.move("c1")
    assert not board._audio.value


def test_a_forced_pass_is_made_and_announced():
    game = next(g for g in ttt.simulate(ttt.Othello(4), 50, seed=1) if ttt.PASS in g.moves)
    ply = game.moves.index(ttt.PASS)
    board = ttt.play(game.states[ply - 1])
    board.move(game.moves[ply - 1])
    assert board.state == game.states[ply + 1] and "passes" in board.message
    button(board, "Undo").click()
    assert board.state == game.states[ply - 1]


def test_a_students_game_is_protected_from_illegal_moves():
    board = ttt.play(Row(), o=first_free)
    board.move("c1")
    board.move((0, 0))
    assert board.state.cells == (2, 0, 1, 0, 0, 0) and "cannot be played" in board.message


def test_a_click_finds_the_numbered_move_that_marks_its_square():
    class Numbered(Row):
        def moves(self):
            return [col for _, col in super().moves()]

        def play(self, move):
            return Numbered(super().play((0, move)).cells, 3 - self.player)

    board = ttt.play(Numbered())
    for move in ((0, 4), (0, 4), "b1", "0"):
        board.move(move)
    assert board.state.cells == (1, 2, 0, 0, 1, 0)


def test_the_menu():
    board = ttt.play()
    board._rival.value = "minimax"
    board._size.value = 7
    assert board._rival.value == "minimax-limited" and "cannot finish" in board._remark.value
    board._reverse.value, board._side.value, board._starts.value = True, ttt.O, False
    assert (board.state.k, board.state.reverse, board.state.player) == (4, True, ttt.O)
    for game, kind in (("isolation", ttt.Isolation), ("othello", ttt.Othello)):
        board._game.value = game
        assert isinstance(board.state, kind) and board.state.player == ttt.O


@pytest.mark.parametrize(
    "state",
    [ttt.TicTacToe(), ttt.TicTacToe(9, 5), ttt.Isolation(4), ttt.Othello(4), ttt.Othello()],
    ids=lambda s: repr(s)[:22],
)
def test_every_opponent_on_offer_plays(state):
    for name in opponents.offered(state)[1:]:
        assert (
            opponents.opponent_for(opponents.feasible(name, state)[0], state)(state)
            in state.moves()
        )


def test_sounds_are_short_wav_files():
    for name in sounds.NOTES:
        with wave.open(io.BytesIO(sounds.sound(name))) as file:
            assert 0.03 < file.getnframes() / file.getframerate() < 1


def test_trees_and_sliders():
    state = ttt.TicTacToe.from_text("..X XOO O.X")
    assert len(search_steps(state)) < len(search_steps(state, prune=False))
    assert visit_tree(ttt.MCTS(50).tree(Row()))._repr_png_()
    slider = steps(ttt.simulate(ttt.Othello(), 1)[0])
    last = bytes(slider._image.value)
    slider.slider.value = 0
    assert bytes(slider._image.value) != last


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
