"""The board's sound effects, made from sine waves."""

import io
import wave

import numpy as np

RATE = 11_025
NOTES = {  # each is a list of (pitch in hertz, seconds)
    "move": [(660, 0.06)],
    "wrong": [(180, 0.14)],
    "win": [(523, 0.1), (659, 0.1), (784, 0.25)],
    "loss": [(392, 0.13), (311, 0.13), (262, 0.28)],
    "draw": [(440, 0.13), (440, 0.22)],
}


def sound(name: str, padding: int = 0) -> bytes:
    """A WAV file. A browser replays only what has changed, so `padding` adds silent samples."""
    tones = []
    for pitch, seconds in NOTES[name]:
        time = np.arange(int(RATE * seconds)) / RATE
        fade = np.minimum(time / 0.004, 1) * (1 - time / seconds) ** 2  # no click at either end
        tones.append(7000 * fade * np.sin(2 * np.pi * pitch * time))
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.concatenate([*tones, np.zeros(padding)]).astype(np.int16).tobytes())
    return buffer.getvalue()
