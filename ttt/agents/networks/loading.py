"""Opening a network: one that comes with the course, or one that was saved."""

from importlib.resources import files as package_files
from pathlib import Path

from ttt import files
from ttt.agents.checks import used
from ttt.agents.networks import identity
from ttt.agents.networks.network import Network
from ttt.arguments import number
from ttt.core.state import State
from ttt.formats.networks import MEGABYTES, SavedNetwork, read_network
from ttt.games.registry import BUILT_IN
from ttt.games.validation import require_state

SHIPPED = "tictactoe-random", "tictactoe-selfplay", "othello-selfplay"


class _WrongGame(ValueError):
    """The file is sound, but the `game` that was given does not go with it."""


def load_network(
    name_or_path: files.FilePath, explore: float = 0.0, *, game: State | None = None
) -> Network:
    """A shipped network by its name, or one that `network.save` wrote.

    A file holds no rules, so for a game of your own, give one of its states as `game`.
    """
    number("explore", explore, 0, 1)
    if game is not None:
        require_state(game)
    name, data = _read(name_or_path)
    try:
        saved = read_network(data)
        start = _game_of(saved, game)
        network = Network(saved.layers, start, saved.encoding, saved.rule, explore, name)
    except _WrongGame as error:
        raise ValueError(f"{name_or_path} {error}") from None
    except Exception as error:  # damage surfaces from zipfile, zlib, NumPy or json, in many forms
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{name_or_path} is not a usable network: {cause}") from None
    if game is not None:
        network.require_game(game)
    return network


def _read(name_or_path: files.FilePath) -> tuple[str, bytes]:
    name = str(name_or_path).strip().lower().replace("_", "-").replace(" ", "-")
    if isinstance(name_or_path, str) and name in SHIPPED:
        used.add("a shipped network")
        return name, package_files("ttt.models").joinpath(f"{name}.npz").read_bytes()
    if not Path(name_or_path).expanduser().is_file():
        raise FileNotFoundError(
            f"{name_or_path} is neither a file nor a shipped network: {', '.join(SHIPPED)}"
        )
    return Path(name_or_path).stem, files.read(name_or_path, MEGABYTES)


def _game_of(saved: SavedNetwork, given: State | None) -> State:
    built_in = {game.__name__: game for game in BUILT_IN}
    if saved.game in built_in and not saved.own_game:
        return built_in[saved.game](**saved.rules)
    plays = identity.title(saved.game, dict(saved.rules))
    if given is None:
        raise _WrongGame(
            f"plays a game of your own, {plays}; open it with "
            f"ttt.load_network(path, game={saved.game}())"
        )
    if identity.title_of(given) != plays:
        raise _WrongGame(f"plays {plays}, not {identity.title_of(given)}")
    return given
