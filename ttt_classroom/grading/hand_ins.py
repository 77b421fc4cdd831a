"""A student's work, set into its sheet: which cells are run, and what their answers are."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from nbformat import from_dict
from nbgrader.utils import compute_checksum, parse_utc

from ttt_classroom.grading.sheet import GRADED, PRIVATE, Cell, Sheet
from ttt_classroom.grading.standalone import CHECKSUM
from ttt_classroom.submissions import Files, digest, notebook_cells, read_folder

INSTALLS = re.compile(r"(?m)^([ \t]*)([%!].*\b(?:pip3?|conda)\b.*\binstall\b.*)$")
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.txt|\.json)?$")  # a browser may add those endings

SavedCell = dict[str, Any]  # as in the file, which may hold anything


class HandIn:
    """It raises ValueError if the work cannot be marked, in words that follow "as"."""

    def __init__(self, files: Files, sheet: Sheet, others: Iterable[Sheet] = ()) -> None:
        self.sheet, self.digest = sheet, digest(files)
        notebooks = [name for name in files if NOTEBOOK.search(name) and "/" not in name]
        if len({files[name] for name in notebooks}) != 1:
            names = f" ({', '.join(notebooks)})" if notebooks else ""
            raise ValueError(f"it holds {len(notebooks)} notebooks{names}, and must hold one")
        taken = *notebooks, sheet.file_name
        self.files = {n: data for n, data in files.items() if n.split("/")[0] not in taken}
        self._saved = notebook_cells(files[notebooks[0]])
        for cell in self._saved:
            cell["source"] = cell["source"].replace("\r\n", "\n")
        stamp = files.get("timestamp.txt", b"").decode().strip()  # from nbgrader's exchange
        try:
            self.timestamp = parse_utc(stamp) if stamp else None
        except (ValueError, OverflowError):
            raise ValueError("its timestamp.txt does not hold a date") from None
        _require_its_sheet(self._saved, sheet, others)
        self.cells = _restored(_merged(self._saved, sheet), sheet)
        self.answers = _answers(self.cells)  # by the id of each cell that can be marked

    @classmethod
    def read(cls, folder: Path, sheet: Sheet, others: Iterable[Sheet] = ()) -> "HandIn":
        """The notebook may be in a zip, or in a folder, with its files beside it."""
        files = read_folder(folder, unzips=False)
        if not any(map(NOTEBOOK.search, files)):
            files = read_folder(folder)
        homes = {PurePosixPath(name).parent for name in filter(NOTEBOOK.search, files)}
        if len(homes) == 1:
            paths = {PurePosixPath(name): data for name, data in files.items()}
            [home] = homes
            files = {
                str(p.relative_to(home)): each for p, each in paths.items() if home in p.parents
            }
        return cls(files, sheet, others)

    def working_files(self) -> Files:
        """What lies beside the notebook when it runs. The sheet's own files come first."""
        sheet = self.sheet
        ours = [PurePosixPath(name) for name in [*sheet.public, *sheet.private]]
        folders = {PurePosixPath(PRIVATE)}.union(*(path.parents for path in ours))
        modules = {*ours, *(path.with_suffix("") for path in ours if path.suffix == ".py")}
        theirs = {
            name: data
            for name, data in self.files.items()
            if PurePosixPath(name) not in folders
            and modules.isdisjoint(PurePosixPath(name).parents)
        }
        return theirs | sheet.public | {n: theirs[n] for n in sheet.editable if n in theirs}

    def shows_a_pass(self, test: Cell) -> bool:
        """Did that test pass for the student, going by the outputs that were saved?"""
        copies = [cell for cell in self._saved if _id_of(cell) == test.id]
        if not re.search(r"(ttt|question)\.check\(", test.released):  # which would give a tick
            ran = [
                cell for cell in copies if cell.get("execution_count") and cell["source"].strip()
            ]
            return any('"error"' not in _outputs(cell) for cell in ran)
        has_a_tick = any(" is right." in _outputs(cell) for cell in copies)
        return has_a_tick or self._has_a_tick(test, self._saved)

    def passes_further_down(self, test: Cell) -> bool:
        """As when a second attempt, with a check of its own, is in a new cell below the test."""
        below = takewhile(lambda cell: _id_of(cell) != test.id, reversed(self._saved))
        return self._has_a_tick(test, below)

    def _has_a_tick(self, test: Cell, cells: Iterable[SavedCell]) -> bool:
        names = [*re.findall(r"""check\(["'](\w+)""", test.released), test.id.removesuffix("-test")]
        outputs = "".join(map(_outputs, cells))
        return any(f"✓ {name} is right." in outputs for name in names)

    @property
    def times_named(self) -> int:
        """How often it sets STUDENT, which chooses the questions to work by hand."""
        code = [cell.source for cell in self.cells if cell.kind == "code" and cell.role != "given"]
        return len(re.findall(r"(?m)(?:^|;) *STUDENT *(?::[^=\n]*)?=(?!=)", "\n".join(code)))


def _outputs(cell: SavedCell) -> str:
    return json.dumps(cell.get("outputs"), ensure_ascii=False)


def _about(cell: SavedCell) -> Mapping[str, Any]:
    metadata = cell.get("metadata")
    about = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    return about if isinstance(about, dict) else {}


def _id_of(cell: SavedCell) -> str:
    return str(_about(cell).get("grade_id", ""))


def _require_its_sheet(saved: list[SavedCell], sheet: Sheet, others: Iterable[Sheet]) -> None:
    """Sheets share some ids, such as `intro`, so this goes by which has the most of them."""
    ids = set(map(_id_of, saved)) - {""}

    def shared_with(sheet: Sheet) -> int:
        return len(ids & {cell.id for cell in sheet.cells})

    likeliest = max([sheet, *others], key=shared_with)
    if likeliest is not sheet and shared_with(sheet) < len({c.id for c in sheet.cells} - {""}):
        raise ValueError(f"it is the sheet {likeliest.name}")
    if not shared_with(sheet):
        raise ValueError("it has none of the sheet's cells, so it was not made from the sheet")
    if shared_with(sheet) < len(ids) / 2:
        raise ValueError("most of its cells belong to some other sheet")


def _is_untouched(saved: SavedCell, ours: Cell | None) -> bool:
    """Its checksum tells, even if the sheet has been changed since it was handed out."""
    source = saved["source"].strip()
    if ours and source in (ours.source.strip(), ours.released.strip()):
        return True
    try:
        if not _id_of(saved):
            return saved["metadata"][CHECKSUM] == digest(source)
        return compute_checksum(from_dict(saved)) == _about(saved)["checksum"]
    except Exception:  # its metadata may be anything
        return False


def _merged(saved: list[SavedCell], sheet: Sheet) -> list[Cell]:
    """The student's cells, with each of the sheet's at most once and as the sheet has it.

    Whatever they typed into a locked cell, or into a copy of a cell, becomes a cell of their own.
    """
    by_id = {cell.id: cell for cell in sheet.cells if cell.id}
    places: dict[str, int] = {}
    for place, each in enumerate(saved):
        if ours := by_id.get(_id_of(each)):
            is_later_test = ours.role == "test" and _is_untouched(each, ours)  # of a second attempt
            places[ours.id] = place if is_later_test else places.get(ours.id, place)

    plain = {cell.source.strip() for cell in sheet.cells if cell.role == "own"}
    cells = []
    copies: dict[str, list[str]] = defaultdict(list)  # of written answers
    for place, each in enumerate(saved):
        ours = by_id.get(_id_of(each))
        own = [_own_cell(each)] if ours is None or not _is_untouched(each, ours) else []
        if ours is None:  # it may be a plain cell of the sheet's, or from a question that has gone
            is_leftover = _is_untouched(each, None) or bool(_about(each).get("grade"))
            own = [replace(own[0], is_leftover=is_leftover or each["source"].strip() in plain)]
        elif ours.role == "written":
            copies[ours.id] += [cell.source for cell in own]
            own = []
        if ours is None or places[ours.id] != place:
            cells += own
        elif ours.role == "answer":
            cells.append(replace(ours, source=own[0].source) if own else ours)
        else:
            cells += [*own, ours] if ours.role == "test" else [ours, *own]
    return [
        replace(cell, source="\n\n".join(copies[cell.id])) if cell.role == "written" else cell
        for cell in cells
    ]


def _own_cell(saved: SavedCell) -> Cell:
    if saved["cell_type"] == "code":
        return Cell("code", INSTALLS.sub(r"\1pass  # \2", saved["source"]))
    source, attachments = saved["source"], saved.get("attachments")
    for name, forms in attachments.items() if isinstance(attachments, dict) else ():
        for kind in ("image/png", "image/jpeg") if isinstance(forms, dict) else ():
            if isinstance(forms.get(kind), str):  # a picture that was pasted in
                address = f"data:{kind};base64,{''.join(forms[kind].split())}"
                source = source.replace(f"(attachment:{name})", f"({address})")
    return Cell("markdown", source)


def _restored(cells: list[Cell], sheet: Sheet) -> list[Cell]:
    """With every cell of the sheet that was deleted put back."""
    cells, place = list(cells), 0
    for ours in [cell for cell in sheet.cells if cell.id]:
        ids = [cell.id for cell in cells]
        if ours.id in ids:
            place = ids.index(ours.id) + 1
            continue
        while ours.role == "test" and place < len(cells) and not ids[place]:
            place += 1  # a test goes after any new cell that holds the answer
        cells.insert(place, replace(ours, source="") if ours.role == "written" else ours)
        place += 1
    return cells


def _answers(cells: list[Cell]) -> dict[str, str]:
    """The text to which a marker's points and comments belong.

    For a test, it is the code since the question before. For a written answer, it includes any new
    words from the question before as far as the sheet's next cell or, for the last, to the end.
    """
    last = ["", *(cell.id for cell in cells if cell.role in GRADED)][-1]
    in_code = {cell.id for cell in cells if cell.role == "written" and cell.kind == "code"}
    parts: dict[str, list[str]] = {}
    code: list[str] = []
    words: list[str] = []
    tested: list[str] = []
    open_answer = ""
    for cell in cells:
        if cell.id and open_answer != last:
            open_answer = ""
        if cell.role == "test":
            tested = parts[cell.id] = code or tested  # one answer may have several tests
            code, words = [], []
        elif cell.role == "written":
            parts[cell.id] = [*words, *code * (cell.id in in_code), cell.source]
            open_answer, code, words = cell.id, [], []
        elif cell.role == "task":
            parts[cell.id] = [each.source for each in cells if each.role in ("own", "answer")]
        elif cell.role == "answer":
            parts[cell.id] = [cell.source]
            code.append(cell.source)
        elif cell.role == "own" and not cell.is_leftover:
            code += [cell.source] * (cell.kind == "code")
            if _is_prose(cell) or open_answer in in_code:
                parts.get(open_answer, words).append(cell.source)
    return {
        name: "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts))))
        for name, texts in parts.items()
    }


def _is_prose(cell: Cell) -> bool:
    """Words in a code cell count too: as comments, in a string or a print(), or just typed."""
    if cell.kind != "code":
        return True
    try:
        tree = ast.parse(re.sub(r"(?m)^[ \t]*[%!].*", "", cell.source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    has_words = bool(re.search(r"""#.{0,99}\w|["'].{0,99}\w +\w""", cell.source))
    return has_words and used <= {"print", *assigned} and "STUDENT" not in assigned
