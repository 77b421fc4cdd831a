"""A platform's own file of marks. One column is filled in, and all else stays as it came."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ttt_classroom.platforms.downloads import BLACKBOARD, CANVAS, MOODLE
from ttt_classroom.submissions import plain

MEGABYTES = 20
WHAT_TO_EXPORT = {
    MOODLE: "this assignment's grading worksheet",
    CANVAS: "the gradebook's export, with its row of Points Possible",
    BLACKBOARD: "the Grade Center's download, with [Total Pts: ...] in a column's title",
}
ID_COLUMNS = {MOODLE: ("identifier", 0), CANVAS: ("id", 1), BLACKBOARD: ("username", 2)}
# A title such as "Sheet 4 [Total Pts: 10 Score] |1234". These other kinds take no number of points.
BLACKBOARD_TITLE = re.compile(r"(.*)\[([^\[\]\d]*)(\d[\d.,]*)([^\[\]]*)\] *(\|\d+)?")
NOT_POINTS = re.compile(r"up to|text|letter|percentage|complete", re.IGNORECASE)


class _Field(NamedTuple):
    text: str  # without its quotes, or the spaces round it
    start: int
    end: int


class Column(NamedTuple):
    place: int
    heading: str
    title: str  # the heading, less what the platform adds
    maximum: str


@dataclass
class Filled:
    data: bytes
    notes: dict[str, str]  # by student, where a mark was not put in, or has replaced another


class MarksFile:
    """It raises ValueError unless the file is that platform's."""

    def __init__(self, data: bytes, platform: str) -> None:
        # Only ids and numbers are read, so the bytes of any other encoding pass through untouched.
        self._encoding, self._platform = json.detect_encoding(data), platform
        self._text = data.decode(self._encoding, "surrogateescape")
        for self._separator in ",;\t":
            rows = [row for row in _rows(self._text, self._separator) if _filled_cells(row) > 1]
            start = next((n for n, row in enumerate(rows) if _filled_cells(row) > 2), len(rows))
            self._header, self._rows = _texts(rows[start:][:1]), rows[start + 1 :]
            self._places = {plain(heading): place for place, heading in enumerate(self._header)}
            self.columns = self._find_columns() if self._rows else []
            if self.columns:
                return
        raise ValueError(
            f"it is not {platform}'s file of marks. Give {WHAT_TO_EXPORT[platform]}, as CSV"
        )

    def _column(self, place: int) -> list[str]:
        return [row[place].text if place < len(row) else "" for row in self._rows]

    @property
    def _id_place(self) -> int:
        """By its heading in English, or else by where the platform puts it."""
        first = min(place for place, heading in enumerate(self._header) if heading)
        heading, offset = ID_COLUMNS[self._platform]
        return self._places.get(heading, first + offset)

    def _find_columns(self) -> list[Column]:
        """Those that can take a number of points."""
        found = []
        for place, heading in enumerate(self._header):
            title, maximum = re.sub(r"\(\d+\)$", "", heading), ""
            if self._platform == CANVAS and "id" in self._places:
                for row, text in zip(self._rows[:3], self._column(place)):
                    maximum = text if "pointspossible" in map(plain, _texts([row])) else maximum
            elif self._platform == BLACKBOARD and (parts := BLACKBOARD_TITLE.fullmatch(heading)):
                title = parts[1]
                maximum = "" if NOT_POINTS.search(parts[2] + parts[4]) else parts[3]
            elif self._platform == MOODLE and self._places.get("grade", place) == place:
                maximum = self._moodles_maximum(self._places.get("maximumgrade", place + 1))
            if re.fullmatch(r"\d[\d.,]*", maximum):
                found.append(Column(place, heading, title, maximum))
        return found

    def _moodles_maximum(self, place: int) -> str:
        """Its headings are in the teacher's language, but the maximum always follows the grade."""
        pairs = zip(self._column(self._id_place), self._column(place))
        maxima = {maximum for id, maximum in pairs if re.fullmatch(r"\D+\d+", id)} - {""}
        if len(maxima) > 1 and "grade" in self._places:
            raise ValueError(f"its maximum must be one number, not {' and '.join(sorted(maxima))}")
        return maxima.pop() if len(maxima) == 1 else ""

    def choose(self, wanted: str | None, titles: Collection[str]) -> Column:
        """The column that was asked for; or the one with such a title, or else the only one.

        That one may be another assignment's, so it is not assumed to be ours if it has marks.
        """
        if wanted is None:
            fitting = [each for each in self.columns if plain(each.title) in map(plain, titles)]
            if not fitting and len(self.columns) == 1:
                numbers = sum(text[:1].isdigit() for text in self._column(self.columns[0].place))
                has_marks = numbers > (self._platform == CANVAS)  # whose maximum is there too
                fitting = [] if has_marks and self._platform != MOODLE else self.columns
        else:
            fitting = [
                each
                for each in self.columns
                if plain(wanted) in (plain(each.heading), plain(each.title))
                or re.search(rf"[(|]{re.escape(wanted.strip())}\)?$", each.heading)
            ]
        if len(fitting) != 1:
            listed = "".join(f"\n  {each.heading}" for each in fitting or self.columns)
            raise ValueError(f"choose a column with --column, by its title or its id:{listed}")
        if not _number(fitting[0].maximum):
            raise ValueError(f"{fitting[0].heading} is out of 0 points, so there is no scale")
        return fitting[0]

    @cached_property
    def _by_id(self) -> dict[str, list[list[_Field]]]:
        rows: dict[str, list[list[_Field]]] = {}
        for id, row in zip(self._column(self._id_place), self._rows):
            id = re.sub(r"^\D+", "", id) if self._platform == MOODLE else id  # "Participant 71"
            rows.setdefault(_plain_id(id), []).append(row)
        return rows

    def listed(self, students: Collection[str]) -> set[str]:
        rows = self._by_id
        return {student for student in students if _plain_id(student) in rows}

    def cell(self, student: str, heading: str) -> str:
        """It is empty if there is no such row or column, or if its encoding is not known."""
        place = self._places.get(plain(heading), len(self._header))
        text = "".join(_texts(self._by_id.get(_plain_id(student), [])[:1])[place : place + 1])
        return text if text.isprintable() else ""

    def fill(self, column: Column, shares: Mapping[str, float]) -> Filled:
        """Each student's mark is given as a share of full marks."""
        rows, maximum = self._by_id, _number(column.maximum)
        decimal = "," if self._has_decimal_commas(column) else "."
        changes, notes = [], {}
        for student, share in shares.items():
            if _plain_id(student) not in rows:
                notes[student] = (
                    "the mark is not in upload/, as they are not in the platform's file"
                )
            for row in rows.get(_plain_id(student), []):
                # Moodle silently skips a mark that is over its maximum.
                points = maximum * (min(share, 1) if self._platform == MOODLE else share)
                text = f"{points:.2f}".rstrip("0").rstrip(".").replace(".", decimal)
                old = row[min(column.place, len(row) - 1)]
                if self._separator in text or self._text[old.start : old.end].startswith('"'):
                    text = f'"{text}"'
                if column.place >= len(
                    row
                ):  # a spreadsheet may leave out a row's last, empty cells
                    padding = self._separator * (column.place + 1 - len(row))
                    changes.append((old.end, old.end, padding + text))
                elif old.text.upper() == "EX":
                    notes[student] = "the mark is not in upload/, as they are excused"
                else:
                    changes.append((old.start, old.end, text))
                    had = re.fullmatch(r"\d+([.,]\d+)?", old.text)
                    if had and abs(float(had[0].replace(",", ".")) - points) > 0.006:
                        notes[student] = (
                            f"upload/ has {points:.2f}, and the platform had {old.text}"
                        )
        parts, place = [], 0
        for start, end, text in sorted(changes):
            parts += [self._text[place:start], text]
            place = end
        whole = "".join([*parts, self._text[place:]])
        return Filled(whole.encode(self._encoding, "surrogateescape"), notes)

    def _has_decimal_commas(self, column: Column) -> bool:
        if self._platform == MOODLE and "identifier" in self._places:
            return False  # it reads numbers in the teacher's language, and this is English
        for number in [column.maximum, *self._column(column.place)]:
            if parts := re.fullmatch(r"[\d.,]*([.,])\d+", number):
                return parts[1] == ","
        return self._separator == ";"


def _rows(text: str, separator: str) -> list[list[_Field]]:
    """The `csv` module would not say where each field is."""
    pattern = rf'(?: *"((?:[^"]|"")*+)" *|([^{separator}\r\n]*))({separator}|\r\n?|\n|\Z)'
    rows: list[list[_Field]] = [[]]
    for found in re.finditer(pattern, text):
        cell = found[2] if found[1] is None else found[1].replace('""', '"')
        rows[-1].append(_Field(cell.strip(), found.start(), found.start(3)))
        rows += [[]] * (found[3] != separator)
    return rows


def _texts(rows: list[list[_Field]]) -> list[str]:
    return [field.text for row in rows for field in row]


def _filled_cells(row: list[_Field]) -> int:
    return sum(map(bool, _texts([row])))


def _number(text: str) -> float:
    """With a decimal point or comma, and perhaps the other between its thousands."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(f"a maximum of {text} may be in thousands or not. Write it without either")
    whole, _, fraction = text.replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}.{fraction}" if whole else fraction)


def _plain_id(id: str) -> str:
    """A spreadsheet makes 04102 into 4102, 4,102 or 4102.00, unless an apostrophe stops it."""
    id = id.strip("'=\"").casefold()
    number = re.fullmatch(r"(\d+|\d{1,3}(?:\W\d{3})+)(?:[.,]00?)?", id)
    return str(int(re.sub(r"\D", "", number[1]))) if number else id
