"""A network's file: an .npz archive of arrays, with no pickles. docs/interface.md describes it."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ttt.core.network import Layer

FORMAT = 1
MEGABYTES = 200


class SavedNetwork(NamedTuple):
    game: str  # the name of its class
    own_game: bool  # is it a user's game, even if it has the name of one of ours?
    rules: Mapping[str, object]
    encoding: str
    rule: str
    layers: Sequence[Layer]


def write_network(network: SavedNetwork) -> bytes:
    about = {
        "format": FORMAT,
        "game": network.game,
        "rules": network.rules,
        "encoding": network.encoding,
        "rule": network.rule,
        "activations": [layer.activation for layer in network.layers],
    }
    if network.own_game:
        about["own_game"] = True
    arrays = {"about": np.array(json.dumps(about))}
    for index, layer in enumerate(network.layers):
        arrays[f"weights{index}"] = layer.weights
        arrays[f"biases{index}"] = layer.biases
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def read_network(data: bytes) -> SavedNetwork:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise ValueError("it is cut short, or not an .npz file; for Keras, see Network.from_keras")
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        unpacked_size = sum(entry.file_size for entry in arrays.zip.infolist())
        if unpacked_size > MEGABYTES * 1_000_000:
            raise ValueError(f"it unpacks to over the limit of {MEGABYTES} MB")
        if "about" not in arrays:
            raise ValueError("network.save did not write it; for Keras, see Network.from_keras")
        about = json.loads(arrays["about"].item())
        if about["format"] != FORMAT:
            raise ValueError(f"its format is {about['format']!r}, and this ttt reads {FORMAT}")
        layers = [
            Layer(arrays[f"weights{index}"], arrays[f"biases{index}"], activation)
            for index, activation in enumerate(about["activations"])
        ]
    if not str(about["game"]).isidentifier() or not isinstance(about["game"], str):
        raise ValueError(f"its game is {about['game']!r}, which is no class's name")
    own_game = about.get("own_game", False)
    return SavedNetwork(
        about["game"], own_game, about["rules"], about["encoding"], about["rule"], layers
    )
