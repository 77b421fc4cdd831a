"""Refusing a count of games that would not fit, before any of them is played."""

import psutil


def require_memory(games: int, bytes_each: int) -> None:
    room = psutil.virtual_memory().available // 2 // bytes_each
    if games > room:
        raise ValueError(f"{games:,} games would not fit in memory; there is room for {room:,}")
