"""The files of one submission, whether it came as a folder or as a zip."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import astuple
from pathlib import Path, PurePosixPath
from typing import Any

from ttt import files

MEGABYTES = 50  # for a submission, unpacked. A notebook with many pictures is a few
MOST_FILES = 1000
CLUTTER = "__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"

Files = dict[str, bytes]  # by their paths within the submission, with / between the parts

TOO_LARGE = f"it is over the limit of {MEGABYTES} MB and {MOST_FILES:,} files"


def is_clutter(name: str) -> bool:
    """Is it a file or folder that some program made, and no student meant to hand in?"""
    return name.startswith(".") or name.lower() in CLUTTER


def contents(folder: Path) -> list[Path]:
    """What a person has put there."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not is_clutter(path.name)]


def plain(name: str) -> str:
    """So that "04 Minimax" is "04_minimax"."""
    return re.sub(r"[\W_]", "", name).casefold()


def is_inside(name: str) -> bool:
    """Would a file with this name from a zip stay within the folder that it is unpacked into?"""
    path = PurePosixPath(name.replace("\\", "/"))
    return not (path.is_absolute() or ".." in path.parts or ":" in name and os.name == "nt")


def read_submission(paths: Mapping[str, Path], unzips: bool = True) -> Files:
    """Each file or folder, under its name. What a zip holds takes the zip's place."""
    found: Files = {}
    size = 0
    for own_name, path in paths.items():
        for name, data in _contents(path, own_name, unzips):
            found[name] = data
            size += len(data)
            if size > MEGABYTES * 1_000_000 or len(found) > MOST_FILES:
                raise ValueError(TOO_LARGE)
    for name in found:  # a zip can hold names that a disk cannot
        inner = PurePosixPath(name)
        longest = max(map(len, os.fsencode(name).split(b"/")))
        if longest > 230 or len(name) > 500 or any(str(each) in found for each in inner.parents):
            raise ValueError(f"it has a file that cannot be saved under its name, {name[:60]}")
    return found


def read_folder(folder: Path, unzips: bool = True) -> Files:
    return read_submission({"": folder}, unzips)


def _contents(path: Path, name: str, unzips: bool) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(each for each in folders if not is_clutter(each))
            for file in (Path(folder, each) for each in sorted(names) if not is_clutter(each)):
                if not file.resolve().is_relative_to(path.resolve()):
                    raise ValueError(f"{file.name} is a link to something outside its folder")
                yield from _contents(file, Path(name, file.relative_to(path)).as_posix(), unzips)
    elif unzips and path.suffix.lower() == ".zip":
        try:
            yield from _unzipped(files.read(path, MEGABYTES), PurePosixPath(name).parent)
        except (ValueError, OSError):
            raise
        except Exception as error:  # a damaged zip has many ways to fail
            raise ValueError(f"{path.name} cannot be unpacked: {error}") from None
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
            if not is_inside(member.filename):
                raise ValueError(f"its zip names {member.filename}, which is outside its folder")
            if not any(map(is_clutter, path.parts)):
                yield str(folder / path), archive.read(member)


def write_submission(contents: Files, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def mirror(folder: Path, contents: Files, keep: str = "") -> None:
    """Make the folder hold just these files, and any called `keep`. Only changes are written."""
    for path in sorted(folder.rglob("*"), reverse=True) if folder.is_dir() else ():
        if path.is_dir() and not path.is_symlink():
            if not any(path.iterdir()):
                path.rmdir()
        elif path.relative_to(folder).as_posix() not in (*contents, keep):
            path.unlink()
    for name, data in contents.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != data:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            files.write(folder / name, data)


def digest(*parts: object) -> str:
    """A hash of plain data, bytes and dataclasses. Users' stored marks depend on its form."""

    def as_data(part: Any) -> object:
        return hashlib.sha256(part).hexdigest() if isinstance(part, bytes) else astuple(part)

    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=as_data).encode()).hexdigest()


def notebook_cells(data: bytes) -> list[dict[str, Any]]:
    """Each has a `cell_type`, and a `source` that is one string. The rest is as it was saved."""
    try:
        return [
            cell | {"cell_type": cell["cell_type"], "source": "".join(cell["source"])}
            for cell in json.loads(data)["cells"]
        ]
    except (ValueError, RecursionError):
        raise ValueError(
            "it is not a notebook: it was cut short, or is another kind of file"
        ) from None
    except (KeyError, TypeError):
        raise ValueError("it is not a notebook in Jupyter's format 4; open and save it") from None
