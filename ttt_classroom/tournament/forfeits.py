"""An agent's forfeits, counted by their reason."""

import re
from collections import Counter
from collections.abc import Iterable

from ttt.arena.results import Match


def counted(matches: Iterable[Match], name: str) -> Counter[str]:
    """Reasons that differ only in their details count as one, and the first stands for them all."""
    first_of_kind: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for match in matches:
        for forfeit in match.forfeits:
            if forfeit.agent == name:
                kind = re.sub(r"[\d.]+", "", forfeit.reason.partition(":")[0])
                counts[first_of_kind.setdefault(kind, forfeit.reason)] += 1
    return counts
