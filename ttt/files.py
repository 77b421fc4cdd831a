"""Reading and writing users' files: a limit on the way in, all or nothing on the way out."""

import os
from pathlib import Path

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
