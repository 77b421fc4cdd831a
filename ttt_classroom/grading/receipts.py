"""What has been collected for a sheet, which is kept in the course's `collected/`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ttt import files


@dataclass
class Receipt:
    """The first five are as a `Delivery` has them."""

    id: str
    name: str
    attempt: int
    notes: list[str]
    prefix: str
    versions: list[str]  # a hash of each that has been collected, with the present one last


@dataclass
class Collection:
    sheet: str
    platform: str = ""
    receipts: dict[str, Receipt] = field(default_factory=dict)  # by the student's folder
    due: int = 0  # a date, written as Blackboard's attempts are
    column: str = ""  # the heading of the sheet's column in the gradebook
    gradebook: bytes = b""  # the platform's own file

    @staticmethod
    def load(root: Path, sheet: str) -> "Collection":
        record, gradebook = _paths(root, sheet)
        saved = json.loads(record.read_bytes()) if record.exists() else {}
        receipts = {name: Receipt(**each) for name, each in saved.pop("receipts", {}).items()}
        data = gradebook.read_bytes() if saved.get("column") else b""
        return Collection(sheet, receipts=receipts, gradebook=data, **saved)

    def save(self, root: Path) -> None:
        record, gradebook = _paths(root, self.sheet)
        record.parent.mkdir(exist_ok=True)
        if self.gradebook:
            files.write(gradebook, self.gradebook)
        saved = {k: v for k, v in asdict(self).items() if k not in ("sheet", "gradebook")}
        files.write(record, json.dumps(saved, indent=1).encode())


def _paths(root: Path, sheet: str) -> tuple[Path, Path]:
    return root / "collected" / f"{sheet}.json", root / "collected" / f"{sheet}.csv"
