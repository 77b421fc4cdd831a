"""Which format a record of games is in. One that we do not read is refused by its name."""

import re
from collections.abc import Iterator

from ttt.formats.ggf import is_ggf, read_ggf
from ttt.formats.move_lists import Record, read_move_lists, text_lines
from ttt.formats.pgn import is_pgn, read_pgn
from ttt.formats.wthor import read_wthor

WE_READ = "we read move lists such as f5 d6 c3, PGN, GGF, and WTHOR's .wtb"

PACKED_FORMATS = {
    b"PK\x03\x04": "a zip archive, or a workbook or document; unpack it, or save it as text",
    b"\x1f\x8b": "packed with gzip; unpack it first",
    b"BZh": "packed with bzip2; unpack it first",
    b"7z\xbc\xaf": "packed with 7-Zip; unpack it first",
    b"%PDF": "a PDF; copy its moves into a text file",
}
OTHER_TEXT_FORMATS = {
    r"\(\s*;[^()]{0,2000}?\b(GM\[[0-9]+\]|FF\[|SZ\[)|;\s*[BW]\[[a-z]{2}\]": "SGF",
    r"\A\s*(\{\s*\"|\[\s*[{\[\"])": "JSON",
    r"\A\s*<[?!a-zA-Z]": "XML or HTML",
    r"\A\s*\{\\rtf": "RTF",
    r"(?m)^\s*[-XO*.xo]{64}\s": "a list of positions, such as .obf (see Othello.from_text)",
}


def records_in_file(name: str, data: bytes, size: int) -> Iterator[Record]:
    for start, what in PACKED_FORMATS.items():
        if data.startswith(start):
            raise ValueError(f"it is {what}")
    if name.lower().endswith(".wtb"):
        return read_wthor(data, size)
    if name.lower().endswith((".jou", ".trn")):
        raise ValueError("it is WTHOR's list of names; the games are in the .wtb files")
    # Moves are ASCII, so a name in an older encoding need not stop a file from being read.
    text = data.decode("utf-8", "replace")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as that, or name a WTHOR file .wtb")
    return records_in_text(text, size)


def records_in_text(text: str, size: int) -> Iterator[Record]:
    lines = text_lines(text)
    text = "\n".join(lines)
    if is_ggf(text):
        return read_ggf(text, size)
    if is_pgn(lines):
        return read_pgn(lines, size)
    for pattern, name in OTHER_TEXT_FORMATS.items():
        if re.search(pattern, text[:10_000] + "\n"):
            raise ValueError(f"it is {name}, which is not a format that we read; {WE_READ}")
    return read_move_lists(lines, size)
