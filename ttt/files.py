"""Reading and writing users' files: a limit on the way in, all or nothing on the way out."""

import os
from pathlib import Path

from ttt.imports import late_import

FilePath = str | os.PathLike[str]


def read(path: FilePath, megabytes: int) -> bytes:
    """The file's contents, unless it is larger than anything that users really bring."""
    with Path(path).expanduser().open("rb") as file:
        data = file.read(megabytes * 1_000_000 + 1)
    if len(data) > megabytes * 1_000_000:
        raise ValueError(f"{path} is over the limit of {megabytes} MB for this kind of file")
    return data


def write(path: FilePath, data: bytes) -> None:
    """Replace the file in one step, so that a kill leaves the old one or the new one whole."""
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def as_text(data: bytes) -> str:
    """Decode a file as editors, spreadsheets and PGN's own standard save them."""
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = late_import("charset_normalizer").from_bytes(data, cp_isolation=encodings).best()
    if best is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Latin-1; save it as one of those")
    return str(best)
