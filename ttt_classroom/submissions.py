"""The files of one submission, whether it came as a folder or as a zip."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ttt import files

MEGABYTES = 50  # for a submission, unpacked. A notebook with many pictures is a few
MOST_FILES = 1000
CLUTTER = "__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"

Files = dict[str, bytes]  # by their paths within the submission, with / between the parts

# Canvas puts the student, and a number for the file, in front of each file's own name.
CANVAS_NAME = re.compile(
    r"(?P<student>[^_]+(_LATE)?_\d+)_\d+_(?P<stem>.+?)(-\d+)?(?P<suffix>\.\w+)"
)

TOO_LARGE = f"it is over the limit of {MEGABYTES} MB and {MOST_FILES:,} files"


def is_clutter(name: str) -> bool:
    """Is it a file or folder that some program made, and no student meant to hand in?"""
    return name.startswith(".") or name.lower() in CLUTTER


def read_submission(paths: list[Path]) -> Files:
    """What the first of them holds, with the others laid beside it."""
    found: Files = {}
    size = 0
    for path in paths:
        for name, data in _contents(path, "" if path == paths[0] else _own_name(path)):
            found[name] = data
            size += len(data)
            if size > MEGABYTES * 1_000_000 or len(found) > MOST_FILES:
                raise ValueError(TOO_LARGE)
    return found


def _own_name(path: Path) -> str:
    parts = CANVAS_NAME.fullmatch(path.name)
    return parts["stem"] + parts["suffix"] if parts else path.name


def _contents(path: Path, name: str = "") -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(each for each in folders if not is_clutter(each))
            for file in (Path(folder, each) for each in sorted(names) if not is_clutter(each)):
                if not file.resolve().is_relative_to(path.resolve()):
                    raise ValueError(f"{file.name} is a link to something outside its folder")
                yield from _contents(file, Path(name, file.relative_to(path)).as_posix())
    elif path.suffix.lower() == ".zip":
        yield from _unzipped(files.read(path, MEGABYTES), PurePosixPath(name).parent)
    elif path.is_file():
        yield name or path.name, files.read(path, MEGABYTES)


def _unzipped(data: bytes, folder: PurePosixPath) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        # `read` never gives more than a member's stated size, so the total can be trusted.
        if sum(member.file_size for member in members) > MEGABYTES * 1_000_000:
            raise ValueError(TOO_LARGE)
        for member in members:
            path = PurePosixPath(member.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or ":" in member.filename:
                raise ValueError(f"its zip names {member.filename}, which is outside its folder")
            if not any(map(is_clutter, path.parts)):
                yield str(folder / path), archive.read(member)


def write_submission(contents: Files, folder: Path) -> None:
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
