// The board's sound effects, made from sine waves.

// Each note is [pitch in hertz, seconds].
const TUNES = {
  move: [[660, 0.06]],
  wrong: [[180, 0.14]],
  win: [
    [523, 0.1],
    [659, 0.1],
    [784, 0.25],
  ],
  loss: [
    [392, 0.13],
    [311, 0.13],
    [262, 0.28],
  ],
  draw: [
    [440, 0.13],
    [440, 0.22],
  ],
};

let audio;

export function playSound(name) {
  if (navigator.userActivation?.hasBeenActive === false) return; // a browser would refuse
  audio ??= new AudioContext();
  let start = audio.currentTime;
  for (const [pitch, seconds] of TUNES[name]) {
    const tone = new OscillatorNode(audio, { frequency: pitch });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start); // fade in and out, so that neither end clicks
    volume.gain.linearRampToValueAtTime(0.2, start + 0.004);
    volume.gain.exponentialRampToValueAtTime(0.001, start + seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
    start += seconds;
  }
}
