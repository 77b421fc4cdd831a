"""Many games between two agents, with every move kept."""

import random
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from ttt.agents.checks import require_agent
from ttt.agents.simple import Random
from ttt.arena import seeds
from ttt.arena.legality import held_to_the_rules
from ttt.arena.memory import require_memory
from ttt.arguments import whole
from ttt.compiled import twin_of
from ttt.core.game_loop import play_game
from ttt.core.state import DRAW, Agent, O, State, X
from ttt.games.records import Games
from ttt.games.registry import is_built_in
from ttt.games.validation import require_game
from ttt.progress import progress

if TYPE_CHECKING:
    from ttt.compiled.twin import Twin


def simulate(
    state: State,
    games: int,
    x: Agent = Random(),
    o: Agent = Random(),
    seed: int | None = None,
    threads: int = 1,
) -> Games:
    """Play `games` games from `state`. Random play of a built-in game is compiled, and threaded."""
    require_game(state)
    games, threads = whole("games", games, 1), whole("threads", threads, 1, 1024)
    require_agent(x)
    require_agent(o)
    seed = seeds.settle(seed)
    twin = twin_of(state) if type(x) is type(o) is Random else None
    if twin is None:
        return _played_by_agents(state, games, x, o, seed)
    return _played_at_random(twin, games, seed, threads)


def _played_by_agents(start: State, games: int, x: Agent, o: Agent, seed: int) -> Games:
    likely_plies = start.empty_count if is_built_in(start) else 10
    require_memory(games, 100 + 8 * likely_plies)
    agents = {X: held_to_the_rules(x), O: held_to_the_rules(o)}
    dice = random.Random(seeds.derive(seed, "dice"))  # its own, which no agent can see or reseed
    records, winners = [], []
    with progress(games, "games") as bar, seeds.borrowed():
        for number in range(games):
            seeds.reseed(seeds.derive(seed, number))
            moves, end = [], start
            for move, after in play_game(start, agents, dice):
                moves.append(move)
                end = after
            records.append(tuple(moves))
            winners.append({1: X, 0: DRAW, -1: O}[end.utility(X)])
            bar.update()
    return Games(start, records, winners, [len(moves) for moves in records])


def _played_at_random(twin: "Twin", games: int, seed: int, threads: int) -> Games:
    require_memory(games, sum(array.nbytes for array in twin.empty_records(1)))
    records, seed = twin.empty_records(games), seeds.derive(seed)
    # A batch takes a few hundredths of a second, so that the stop button works.
    batch_size = 2_000_000 // (twin.state.empty_count + 1)
    batches = [range(games)[first : first + batch_size] for first in range(0, games, batch_size)]

    def play(batch: range) -> int:
        twin.play_random_games(records, batch, seed)
        return len(batch)

    if len(batches) == 1:
        play(batches[0])
    else:
        pool = ThreadPoolExecutor(threads)
        try:
            with progress(games, "games") as bar:
                for played in pool.map(play, batches) if threads > 1 else map(play, batches):
                    bar.update(played)
        finally:
            pool.shutdown(cancel_futures=True)
    return Games(twin.state, records.moves, records.winners, records.lengths)
