// The time that one move, or two side by side, are played by. It needs clips.js, and touches no document.

/** As `--slow-motion 4` does in a movie: how many times slower, and for how many seconds on each side of a blow. */
const slowMotion = { times: 4, margin: 1 / 6 };

class PreviewClock {
  /** Counts frames at the fastest rate among the clips.
   * @param {Clip[]} clips @param {boolean} lineUp Delays the quicker clips, so that the first blows fall together. */
  constructor(clips, lineUp) {
    this.clips = clips;
    this.rate = Math.max(...clips.map((clip) => clip.rate));
    const blows = clips.map((clip) => Math.round((clip.phases.indexOf(activePhase) * this.rate) / clip.rate));
    this.delays = blows.map((blow) => (lineUp && Math.min(...blows) >= 0 ? Math.max(...blows) - blow : 0));
    this.lengths = clips.map((clip) => Math.round((clip.phases.length * this.rate) / clip.rate));
    this.count = Math.max(...this.lengths.map((length, i) => length + this.delays[i]));
    this.position = 0; // With a fraction while playing.
  }

  /** The frame that a clip shows now. It holds its first before it starts, and its last after it ends.
   * @param {number} track An index into `clips`. */
  frameOf(track) {
    const { rate, phases } = this.clips[track];
    const frame = Math.floor(((Math.floor(this.position) - this.delays[track]) * rate) / this.rate + 1e-6);
    return Math.max(0, Math.min(phases.length - 1, frame));
  }

  isNearBlow() {
    return this.clips.some(({ rate, phases }, track) => {
      const frame = ((this.position - this.delays[track]) * rate) / this.rate, margin = slowMotion.margin * rate;
      return phases.slice(Math.max(0, frame - margin), Math.max(0, frame + margin + 1)).includes(activePhase);
    });
  }

  /** @param {number} position */
  seek(position) {
    this.position = Math.max(0, Math.min(this.count - 1, Math.floor(position)));
  }

  /** @param {number} seconds @param {{loop: boolean, slow: boolean}} options @returns {boolean} False once it has stopped at the end. */
  advance(seconds, { loop, slow }) {
    this.position += (seconds * this.rate) / (slow && this.isNearBlow() ? slowMotion.times : 1);
    const goesOn = loop || this.position < this.count;
    this.position = goesOn ? this.position % this.count : this.count - 1;
    return goesOn;
  }
}
