"""Boards and game records, as people really write them and as they get damaged."""

import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ttt
from tests.helpers import random_states

SHORTEST = "e6f4e3f6g5d6e7f5c5"
DRAWN = (
    "F5D6C3D3C4F4F6F3E6E7D7C5B6D8C6C7D2B5A5A6A7G5E3B4C8G6G4C2E8D1F7E2G3H4F1E1F2G1B1F8G8B3H3B2H5B7A3"
    "A4A1A2C1H2H1G2B8A8G7H8H7H6"
)
PGN = """[Event "Test"]
[Black "Zoë"]

1. E6 F4 {a (note)} 2. E3 F6 (2... d6) 3. G5 D6
4. E7 F5 5. C5 64-0
"""
GGF = (
    f"(;GM[Othello]PB[Zoë]PW[b]TY[8]BO[8 {'-' * 27}O*------*O{'-' * 27} *]"
    "B[e6//0.01]W[F4/-1.5/2]B[E3]W[F6]B[G5]W[D6]B[E7]W[F5]B[C5]W[PA];)"
)


def wthor(*games):
    rows = [
        bytes(10 * row + col + 11 for row, col in (m for m in g if m != ttt.PASS)) for g in games
    ]
    body = b"".join(struct.pack("<HHHBB60s", 1, 2, 3, 32, 32, row) for row in rows)
    return struct.pack("<4xIxxHB3x", len(games), 2000, 8) + body


@pytest.fixture
def read(tmp_path):
    def read(content, name="games.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ttt.read_games(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "X.. .O. ...", "x--/-o-/---", "X...O....", " X . .\r\n . O .\r\n\r\n . . .\r\n",
        "\ufeffX,.,.\n.,O,.\n.,.,.", "My position\nX..\n.O.\n...", "X.. .O. ... x; a remark",
        "X|.|.\n-+-+-\n.|O|.\n-+-+-\n.|.|.", "  a b c\n1 X . . 1\n2 . O . 2\n3 . . . 3\nX to move",
        "X | . | .\n---------\n. | O | .\n---------\n. | . | .", "Board 2: X.. .O. ...",
        " X |   |   \n---+---+---\n   | O |   \n---+---+---\n   |   |   ",
        "X| |\n-|-|-\n |O|\n-|-|-\n | |",
        "X | . | .\n--|---|--\n. | O | .\n--|---|--\n. | . | .",
        "X . .\n-----\n. O .\n-----\n. . .",
        "+---+---+---+\n| X |   |   |\n+===+===+===+\n"
        "|   | O |   |\n+---+---+---+\n|   |   |   |\n+---+---+---+",
        "┌─┬─┬─┐\n│X│ │ │\n├─┼─┼─┤\n│ │O│ │\n├─┼─┼─┤\n│ │ │ │\n└─┴─┴─┘", "X|-|-\n-|O|-\n-|-|-",
        "  | a | b | c\n1 | X |   |  \n2 |   | O |  \n3 |   |   |  ", "X  \n O \n   ", "X   O    ",
        "X,,\n,O,\n,,", "X\t\t\n\tO\t\n\t\t", "X;;\n;O;\n;;", "x,b,b,b,o,b,b,b,b,negative",
        "1 0 0\n0 2 0\n0 0 0",
        "[[1 0 0]\n [0 2 0]\n [0 0 0]]",
        "array([[ 1.,  0.,  0.], [ 0., -1.,  0.], [0., 0., 0.]], dtype=float32)",
        "[['X', ' ', ' '], [' ', 'O', ''], [None, ' ', ' ']]", "((1, 0, 0), (0, 2, 0), (0, 0, 0))",
        ["X..", ".O.", "..."], [1, 0, 0, 0, 2, 0, 0, 0, 0], np.diag([1, 2, 0]), list("X   O    "),
        [["X", None, ""], ["", "O", ""], ["", "", ""]],
    ],
)  # fmt: skip
def test_boards_in_any_form(text):
    assert ttt.TicTacToe.from_text(text) == ttt.TicTacToe().play("a1").play("b2")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "0 squares"), ("X.. .O.", "6 squares"), ("X. ..O. ...", "each row"),
        ("X.. .O. ...X", "10 squares"), ("X.. .0. ...", "not '0'"), ("XX. ... ...", "whose move"),
        ("XXX OOO ...", "both players"), ("X#. ... ...", "blocked"), ("." * 30_000, "at most"),
        ("b2 a1 c3", "ttt.replay"), ("1. F5 D6", "ttt.replay"), ("[[1, 0, 7], [0, 0, 0]]",
        "not '7'"),
        ("[[1, 0, 0], [0, 2], [0, 0, 0, 0]]", "each row"),
    ],
    ids=lambda text: text[:12],
)  # fmt: skip
def test_bad_boards_name_the_cause(text, why):
    with pytest.raises(ValueError, match=why):
        ttt.TicTacToe.from_text(text)


@given(st.text("XOxo.-# \n;/|+1a", max_size=30) | st.text(max_size=20))
def test_a_garbled_board_is_read_or_refused(text):
    for game in (ttt.TicTacToe, ttt.Isolation, ttt.Othello):
        with suppress(ValueError):
            assert game.from_text(text, ttt.X).player == ttt.X


@pytest.mark.parametrize(
    "text",
    [
        SHORTEST, SHORTEST.upper() + "\r\n\r\n", "\ufeffMy games, 2021\n\n" + SHORTEST, PGN,
        "1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 5. c5 64-0", "e6,f4;e3\tf6 g5-d6 e7 f5 c5 pass pass",
        "1.e6 2.f4 3.e3 4.f6 5.g5 6.d6 7.e7 8.f5 9.c5", f'"{SHORTEST}",,', PGN.replace("\n", "\r"),
        f"Game #1: {SHORTEST}", f"#1 {SHORTEST} # quick", f'% [Event "old"]\n{PGN}',
        f'# from [Event "x"]\n{SHORTEST}', f"\ufeff\n\ufeff{SHORTEST}", GGF,
        f"My games\r\n1 {GGF}\r\n",
        f"{SHORTEST}    Parallel wipe-out", f"Quick one: {SHORTEST}", f"Class: A1\n{SHORTEST}",
        "1. e6 f4\n2. e3 f6\n\n3. g5 d6\n4. e7 f5\n5. c5",
        "1. e6 2. f4 3. e3\n4. f6 5. g5 d6 e7 f5 c5",
        "e6 f4 e3 f6 g5\nd6 e7 f5 c5", "ｅ６ｆ４ e3f6g5d6e7f5c5",
        PGN.replace('"Test"', '"The "Winter" Cup"'),
        PGN.replace("\n[Black", '\n[Black "?"]\n\n[Black'),
    ],
)  # fmt: skip
def test_records_in_any_form(read, text):
    [game] = read(text)
    assert str(game) == "e6 f4 e3 f6 g5 d6 e7 f5 c5"
    assert game.winner == ttt.X and game.states[-1].discs(ttt.X) == 13


def test_passes_may_be_written_or_not(read):
    games = ttt.simulate(ttt.Othello(), 60, seed=1)
    text, moves = "\n".join(map(str, games)), [game.moves for game in games]
    assert "pass" in text
    forms = read(text), read(text.replace("pass", "")), read(text.replace("pass", "--"))
    for again in (*forms, read(wthor(*moves), "A.WTB")):
        assert [game.moves for game in again] == moves
        assert (again.winners == games.winners).all()


@pytest.mark.parametrize("words", ["O to move", "O's turn", "Turn: O", "To move: O", "; O to play"])
def test_the_side_to_move_may_come_first_or_last(words):
    for text in f"{words}\nO..\n...\n..X", f"O..\r\n...\r\n..X\r\n{words}\r\n":
        assert ttt.TicTacToe.from_text(text) == ttt.TicTacToe(first=ttt.O).play("a1").play("c3")


@given(st.sampled_from([ttt.TicTacToe(12), ttt.Isolation(), ttt.Othello()]), st.data())
def test_a_printed_board_survives_retyping_and_is_never_misread_when_cut(start, data):
    state = data.draw(st.sampled_from(random_states(start, 1)))
    case = data.draw(st.sampled_from([str.upper, str.lower]))
    text = case(str(state)).replace("\n", data.draw(st.sampled_from(["\r\n", "  \n\n"])))
    assert type(start).from_text(text) == state
    with suppress(ValueError):
        cut = type(start).from_text(text[: data.draw(st.integers(0, len(text)))], state.player)
        assert cut == state


@given(st.integers(0, 99), st.sampled_from(["", " ", ", "]), st.sampled_from(["\n", "\r\n\r\n"]))
def test_written_games_come_back_whole(tmp_path_factory, seed, gap, end):
    games = ttt.simulate(ttt.Othello(), 3, seed=seed)
    path = tmp_path_factory.mktemp("written") / "games.txt"
    path.write_bytes(end.join(str(game).upper().replace(" ", gap) for game in games).encode())
    assert list(ttt.read_games(path)) == list(games)


def test_othello_boards_in_other_programs_letters():
    rows = ["-" * 8] * 3 + ["---OX---", "---XO---"] + ["-" * 8] * 3
    for black, white in "*O", "BW", "●○":
        for gap in ("", "\n"):
            text = gap.join([*rows, " X"]).translate(str.maketrans("XO", black + white))
            assert ttt.Othello.from_text(text) == ttt.Othello()
    with pytest.raises(ValueError, match="a black disc or a legal move"):
        ttt.Othello.from_text("\n".join(rows).replace("-OX", "*OX"), ttt.X)


@pytest.mark.parametrize(
    "start", [ttt.TicTacToe(12), ttt.Isolation(), ttt.Othello()], ids=lambda s: type(s).__name__
)
@pytest.mark.parametrize("form", [np.array, np.ravel, str, repr, lambda board: str(board.tolist())])
def test_a_states_own_board_is_read_back(start, form):
    for state in random_states(start, 1)[::5]:
        assert type(start).from_text(form(state.board), state.player) == state


def test_names_and_awkward_tags_are_kept(read):
    games = read("F5d6    First name\nF5f6E6f4\t(Second)\nThird, old: f5\n1. f5 f6\n2. f5 f4")
    assert [game.tags.get("Name") for game in games] == [
        "First name",
        "Second",
        "Third, old",
        None,
        None,
    ]
    assert str(read("Opening: f5\nd3")[0]) == "f5"
    tags = '[Event "A \\"big\\" "Cup""] [Site "x"]\n[Date "2020.??.??"]\n[Date "0.0.0"]\n'
    first, second = read(f"{tags}f5\n{tags}e6")
    assert (
        first.tags == second.tags == {"Event": 'A "big" "Cup"', "Site": "x", "Date": "2020.??.??"}
    )
    assert [game.tags["Black"] for game in read(GGF * 2)] == ["Zoë"] * 2


def test_draws_tags_and_unfinished_games(read):
    assert read(f"{DRAWN}\nf5d6").winners.tolist() == [ttt.DRAW, -1]
    assert [game.tags["Black"] for game in read(PGN + PGN)] == ["Zoë"] * 2
    assert len(read(PGN.encode("latin-1"))) == 1


@pytest.mark.parametrize(
    ("content", "name", "why"),
    [
        (f"{SHORTEST}\n\nf5 d6 a1", "a.txt", r"game 2 \(line 3\), ply 3: a1 turns no disc"),
        ("f5 d6 c", "a.txt", "'c' is not a move"),
        ("f5 d66 c3", "a.txt", "'d66' is not a move"),
        ("f5d6\n56 64 33", "a.txt", "no move such as"),
        ("f 5 d 6\nf5", "a.txt", "is not a move"),
        ("x5d6\nf5f6", "a.txt", "x5 is off the"),
        ("f5 pass", "a.txt", "ply 2: you may not pass"),
        (f"{SHORTEST}a1", "a.txt", "the game is over"),
        ("", "a.txt", "no games"),
        ("Round 1: 56 64 33 34\nf5", "a.txt", "line 1: 'Round' is not a move"),
        ("5f 6d\nf5", "a.txt", "line 1: 'f' is not a move"),
        ("f5 d6 Tiger c3 d3", "a.txt", "'Tiger' is not a move"),
        ("1. f5 d6\n2. c3 a1", "a.txt", "ply 4: a1 turns no disc"),
        ("1. f5 d6\n2. c4", "a.txt", "could be one game or 2"),
        ("(;GM[2]FF[4]\nSZ[8]\n;B[fe];W[df]\n)", "a.txt", "it is SGF"),
        ('{"moves": ["f5"]}', "a.txt", "it is JSON"),
        (b"PK\x03\x04\0", "a.txt", "a zip archive"),
        ("-" * 64 + " X; A1:+2", "a.obf", "a list of positions"),
        (GGF[:-9], "a.ggf", "cut short"),
        (GGF.replace("O*", "**"), "a.ggf", "a set-up position"),
        (GGF.replace("BO[8", "BO[10"), "a.ggf", "a board of size 10"),
        (bytes(range(256)) * 4, "a.txt", "not text in UTF-8"),
        (PGN.replace("}", ""), "a.pgn", "never closed"),
        (wthor([(4, 5)])[:-1], "a.wtb", "counts 1 games"),
    ],
)
def test_bad_records_name_the_cause(read, content, name, why):
    with pytest.raises(ValueError, match=why):
        read(content, name)


@given(st.integers(0, 200), st.binary(max_size=4), st.booleans(), st.integers(0, 3))
def test_a_damaged_record_is_read_legally_or_refused(tmp_path_factory, at, junk, cut, kind):
    clean = [DRAWN.encode(), PGN.encode(), wthor([(4, 5), (5, 3)]), GGF.encode()][kind]
    path = tmp_path_factory.mktemp("damaged") / ("a.wtb" if kind == 2 else "a.txt")
    path.write_bytes(clean[:at] + junk + (b"" if cut else clean[at + len(junk) :]))
    try:
        assert all(len(game.states) == len(game.moves) + 1 for game in ttt.read_games(path))
    except ValueError as error:
        assert str(error).startswith(str(path))


def test_real_games_replay_to_their_recorded_scores(public_data):
    counts = []
    for path in [*public_data.glob("*.pgn"), *public_data.glob("*.wtb")]:
        games = ttt.read_games(path)
        counts.append(len(games))
        for game in games:
            if (end := game.states[-1]).over:
                margin = ttt.solve(end)[0] * (1 if end.player == ttt.X else -1)
                assert game.tags["Result"] == f"{32 + margin // 2}-{32 - margin // 2}"
        assert (games.winners >= 0).mean() > 0.9
    assert sorted(counts)[:3] == [12, 12, 12] and max(counts) > 300


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1", "cp1252"])
@pytest.mark.parametrize(
    "names", [("Müller", "Möller"), ("Éric", "Loïc"), ("Søren Å", "Ñ"), ("é", "è")]
)
def test_names_keep_their_accents(encoding, names, tmp_path):
    text = '[Black "{}"]\n[White "{}"]\n1. f5 d6\n'.format(*names)
    plain = '[Black "A"]\n[White "B"]\n1. f5 d6 2. c3\n' * 500
    for padding in "", plain:
        (tmp_path / "club.pgn").write_bytes((padding + text).encode(encoding))
        tags = ttt.read_games(tmp_path / "club.pgn")[-1].tags
        assert (tags["Black"], tags["White"]) == names


USUAL_START = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]"
UNUSUAL = {
    "set-up position .BO.": f"(;GM[Othello]{USUAL_START.replace('O*-', 'OO*')}B[c3];)",
    "anti-Othello": f"(;GM[Othello]TY[8a]{USUAL_START}B[f5];)",
    "size 10": "(;GM[Othello]BO[10 ---------- *]B[j10];)",
    "set-up position .FEN.": '[Event "b"]\n[FEN "8/8"]\n1. a1 *',
}


@pytest.mark.parametrize("why", UNUSUAL)
def test_an_unusual_game_is_left_out_with_word_of_it(why, tmp_path):
    usual = '[Event "a"]\n1. f5 *' if "FEN" in why else f"(;GM[Othello]{USUAL_START}B[f5];)"
    path = tmp_path / "archive.txt"
    path.write_text("\n".join([usual, UNUSUAL[why], usual]))
    with pytest.warns(UserWarning, match=f"left out 1 of its games: game 2 .*{why}"):
        assert [str(game) for game in ttt.read_games(path)] == ["f5", "f5"]

    path.write_text("\n".join([usual, UNUSUAL[why], usual.replace("f5", "a1")]))
    with pytest.raises(ValueError, match="game 3 .* a1"):
        ttt.read_games(path)
    with pytest.raises(ValueError, match=why):
        ttt.replay(ttt.Othello(), UNUSUAL[why])
