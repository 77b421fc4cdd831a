"""Sorting a learning platform's download by student. `ttt collect` and `ttt tournament` use it."""

import re
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ttt import files
from ttt_classroom.submissions import MEGABYTES, contents, is_inside

MOST_GIGABYTES, MOST_FILES = 5, 100_000  # in a zip, unpacked

MOODLE, BLACKBOARD, CANVAS = "Moodle", "Blackboard", "Canvas"
# A name may fit two of these, so a download belongs to the first that fits the most names.
NAMES = {
    MOODLE: re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[^_]+)_?(?P<file>.*)"),
    BLACKBOARD: re.compile(
        r"(?P<prefix>(?P<who>.+_.+?)_[^\W\d_]+_(?P<date>\d{4}(-\d\d){5}))(\.txt|_(?P<file>.+))"
    ),
    CANVAS: re.compile(
        r"(?P<prefix>(?!(LATE_)?anon_)(?P<name>.*?)_(LATE_)?(?P<id>\d+)|(LATE_)?(?P<anon>anon_[^_]+))"
        r"_((?P<attempt>\d+)_(?P<file>.+)|(text|link)\.html)"
    ),
}
LATE = "it was late"
NOT_A_FILE = "it is text or a link that was typed in, and not a file"
EARLIER = "a later attempt takes its place"


@dataclass
class Delivery:
    """One student's latest attempt. It has no files if they only typed something in."""

    id: str  # the platform's. In Moodle it holds only for this assignment
    name: str
    files: dict[str, Path] = field(default_factory=dict)  # by the names that the student gave them
    attempt: int = 0  # a later one has a higher number, where the platform tells
    notes: list[str] = field(default_factory=list)  # such as `LATE`
    prefix: str = ""  # a file that is to go back to them has this before its name
    title: str = ""  # the assignment's, where the platform tells


@dataclass
class Download:
    platform: str  # empty if nothing in it has a platform's name
    deliveries: list[Delivery] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason
    others: list[Path] = field(default_factory=list)  # which have no platform's name


@contextmanager
def opened(path: Path) -> Iterator[Download]:
    """A folder or a zip. The files of a zip can be read until the block ends."""
    if path.is_dir():
        yield _sorted(path, is_wrapped=False)
        return
    with tempfile.TemporaryDirectory(prefix="ttt-") as folder:
        outside = _unpack(path, Path(folder))
        download = _sorted(Path(folder), is_wrapped=True)
        download.skipped |= dict.fromkeys(outside, "it would be unpacked outside its folder")
        yield download


def _unpack(path: Path, folder: Path) -> list[str]:
    """Gives the names that it would not write. Canvas's are UTF-8, but are not flagged as such."""
    try:
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            size = sum(member.file_size for member in members)  # no member can yield more
            if size > MOST_GIGABYTES * 1e9 or len(members) > MOST_FILES:
                raise ValueError(f"it is over {MOST_GIGABYTES} GB or {MOST_FILES:,} files")
            for member in [each for each in members if is_inside(each.filename)]:
                target = folder / member.filename.replace("\\", "/")
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
            return [member.filename for member in members if not is_inside(member.filename)]
    except FileNotFoundError:
        raise FileNotFoundError(f"there is no file or folder {path}") from None
    except Exception as error:  # a damaged zip has many ways to fail
        advice = "Download it again, or unpack it yourself and give the folder"
        raise ValueError(f"{path} cannot be unpacked: {error}. {advice}") from None


def _sorted(folder: Path, is_wrapped: bool) -> Download:
    paths = contents(folder)
    fitting = {
        platform: {path: parts for path in paths if (parts := pattern.fullmatch(path.name))}
        for platform, pattern in NAMES.items()
    }
    platform = max(fitting, key=lambda each: len(fitting[each]))
    if not fitting[platform]:
        if len(paths) == 1 and paths[0].is_dir():  # a folder round it all
            inner = _sorted(paths[0], is_wrapped=False)
            if inner.platform or is_wrapped:
                return inner
        return Download("", others=paths)

    download = Download(platform, others=[path for path in paths if path not in fitting[platform]])
    read = {MOODLE: _moodle, BLACKBOARD: _blackboard, CANVAS: _canvas}[platform]
    download.deliveries = read(fitting[platform], download)
    download.deliveries.sort(key=lambda each: (len(each.id), each.id))
    return download


Named = dict[Path, re.Match[str]]


def _moodle(named: Named, download: Download) -> list[Delivery]:
    students: dict[str, Delivery] = {}
    for path, parts in named.items():
        student = students.setdefault(parts["id"], Delivery(parts["id"], parts["name"]))
        if parts["kind"] != "file":
            download.skipped[path.name] = NOT_A_FILE
        elif parts["file"]:
            student.files[parts["file"]] = path
            student.prefix = path.name.removesuffix(parts["file"])
        else:
            student.files |= {each.name: each for each in contents(path)}
            student.prefix = f"{path.name}/"
    return list(students.values())


def _canvas(named: Named, download: Download) -> list[Delivery]:
    """Each file has a number of its own, and a later one has a higher number."""
    by_student = defaultdict(list)
    for path, parts in sorted(named.items(), key=lambda item: int(item[1]["attempt"] or 0)):
        by_student[parts["id"] or parts["anon"]].append((path, parts))

    students = []
    for id, own in by_student.items():
        latest = own[-1][1]
        student = Delivery(id, latest["name"] or "", attempt=int(latest["attempt"] or 0))
        student.notes = [LATE] * ("LATE" in latest["prefix"].split("_"))
        download.skipped |= {path.name: NOT_A_FILE for path, parts in own if not parts["file"]}
        own = [(path, parts) for path, parts in own if parts["file"]]
        code = "\n".join(_text(path) for path, _ in own if path.suffix.lower() in (".py", ".ipynb"))
        for path, parts in own:
            name = _without_canvas_number(parts["file"], code)
            if name in student.files:
                download.skipped[student.files[name].name] = EARLIER
            student.files[name] = path
            if not student.prefix or name.lower().endswith(".ipynb"):
                student.prefix = path.name.removesuffix(parts["file"])
        students.append(student)
    return students


def _without_canvas_number(name: str, code: str) -> str:
    """Canvas makes the second `a.py` into `a-1.py`. But `weights-200.txt` may be just that."""
    plain = re.sub(r"-[1-9]\d*(?=\.\w+$)", "", name)
    is_never_opened = plain.lower().endswith((".py", ".ipynb", ".zip"))
    return plain if name not in code and (is_never_opened or plain in code) else name


def _blackboard(named: Named, download: Download) -> list[Delivery]:
    """Each attempt has a receipt, which begins "Name: Ada Lovelace (al12)", and lists its files."""
    attempts: dict[str, dict[str, Named]] = defaultdict(lambda: defaultdict(dict))
    for path, parts in named.items():
        attempts[parts["who"]][parts["date"]][path] = parts

    students: dict[str, Delivery] = {}
    for who, by_date in attempts.items():
        # An attempt that is only a comment has nothing but its receipt, and replaces no work.
        date = max(by_date, key=lambda each: (any(p["file"] for p in by_date[each].values()), each))
        for other in sorted(by_date.keys() - {date}):
            why = EARLIER if other < date else "that attempt has no file, so the one before counts"
            download.skipped |= {path.name: why for path in by_date[other]}
        own = {path: parts["file"] for path, parts in by_date[date].items() if parts["file"]}
        receipt = "".join(_text(path) for path in by_date[date] if path not in own)
        title, _, id = who.rpartition("_")
        name = id
        if first_line := re.match(r".*?[:：] *(.*) \((.+)\)\s*$", receipt, re.MULTILINE):
            name, id = first_line.groups()
            title = who.removesuffix(f"_{id}")
        if id in students:
            download.skipped |= {path.name: f"another student is also {id}" for path in own}
            continue

        # It may have changed a name that has accents, or left the usual start off a long one.
        possible = {path.name: path for path in [*own, *download.others]}
        for original, given in re.findall(r"(?m)^[ \t].*?: (.+?)\r?\n[ \t].*?: (.+?)\r?$", receipt):
            if (
                given in possible
                and PurePosixPath(original).name == original
                and is_inside(original)
            ):
                own[possible[given]] = original
        download.others = [path for path in download.others if path not in own]
        delivered = {name: path for path, name in own.items()}
        students[id] = Delivery(id, name, delivered, int(date.replace("-", "")), title=title)
    return list(students.values())


def _text(path: Path) -> str:
    with suppress(OSError, ValueError):  # which is reported when the file is taken
        return files.read(path, MEGABYTES).decode("utf-8-sig", "replace")
    return ""
