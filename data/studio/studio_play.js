// The Play screen. It sends the controls of each tick to the simulator, and draws what comes back.
"use strict";

/** @typedef {Omit<Tick, "poses"> & {held: number, frame: Float32Array}} PlayedTick */

const tickSeconds = 1 / 60, ticksKept = 600;

class PlayScreen {
  constructor() {
    this.pad = new Pad();
    this.dummy = "stands";
    /** @type {{number: number, stage: Stage, motion: Motion} | null} */ this.fight = null;
    this.startedFor = "";
    /** @type {PlayedTick[]} The latest ones, to step back through. */ this.history = [];
    this.ticksBack = 0;
    this.owedSeconds = 0;
    this.isPaused = false;
    this.isWaiting = false;
    this.center = 100;
    this.drawn = "";
    for (const dummy of ["stands", "blocks", "fights"]) byId(`dummy-${dummy}`).onclick = () => this.start(dummy);
    byId("play-reset").onclick = () => this.start(this.dummy);
    byId("play-pause").onclick = () => this.pause(!this.isPaused);
    byId("step-on").onclick = () => this.step(1);
    byId("step-back").onclick = () => this.step(-1);
  }

  async refresh() {
    const { revision, moves } = studio.state;
    const arrows = (/** @type {string} */ key) => key.replace(/(Up|Down)-(Forward|Back)|Up|Down|Forward|Back/g,
      (way) => controlSigns[["Up", "Up-Forward", "Forward", "Down-Forward", "Down", "Down-Back", "Back", "Up-Back"].indexOf(way)]).replace(/\+/g, " ");
    const rows = Object.entries(moves).filter(([, { effective }]) => effective.key && effective.key !== "none").map(([name, { effective }]) =>
      make("div", { className: "row", title: effective.after ? `After ${effective.after}` : "" }, make("span", { className: "clip" }, name), make("small", {}, (effective.after ? "… " : "") + arrows(effective.key))));
    byId("play-moves").replaceChildren(...rows, hint("Arrows are for facing right. Any other key plays our stand-in for the game's own move."));
    if (this.startedFor !== String(revision)) await this.start(this.dummy);
  }

  /** @param {string} dummy */
  async start(dummy) {
    this.dummy = dummy;
    this.startedFor = String(studio.state.revision);
    this.fight = null;
    markCurrent(byId("dummies"), `dummy-${dummy}`);
    try {
      const { fight: number, show } = await ask("fight", { dummy, distance: 200 });
      const fight = { number, stage: new Stage(canvasById("play-canvas"), show), motion: decodeClip(show, show.clips[0]) };
      Object.assign(this, { fight, history: [], ticksBack: 0, owedSeconds: 0, center: 100, drawn: "" });
      await this.run(1);
    } catch (error) {
      toast(problemsOf(error));
    }
  }

  /** @param {boolean} isPaused */
  pause(isPaused) {
    this.isPaused = isPaused;
    if (!isPaused) this.ticksBack = this.owedSeconds = 0;
  }

  /** Going back only looks at what happened.
   * @param {1 | -1} way */
  step(way) {
    this.pause(true);
    if (way > 0 && this.ticksBack === 0) this.owedSeconds += tickSeconds;
    else this.ticksBack = clamp(this.ticksBack - way, 0, this.history.length - 1);
  }

  /** @param {number} count */
  async run(count) {
    const { fight } = this, held = Array.from({ length: count }, () => this.pad.read());
    if (!fight) return;
    this.isWaiting = true;
    try {
      /** @type {Tick[]} */
      const ticks = await ask("step", { fight: fight.number, held });
      if (fight !== this.fight) return;
      this.history.push(...ticks.map(({ poses, ...tick }, i) => ({ ...tick, held: held[i], frame: new Float32Array(bytesOf(poses)) })));
      this.history.splice(0, Math.max(0, this.history.length - ticksKept));
      this.draw();
    } catch (error) {
      if (fight !== this.fight) return;
      this.fight = null;
      toast(problemsOf(error));
    } finally {
      this.isWaiting = false;
    }
  }

  /** Each stretch of the same controls, the latest first, with the moves that it started.
   * @param {PlayedTick[]} ticks */
  inputRows(ticks) {
    /** @type {{held: number, count: number, started: string}[]} */
    const rows = [];
    for (const { held, fighters: [own] } of ticks) {
      // A move starts on the tick after its key.
      if (own.move_ticks === 1 && !own.is_idle && rows[0]?.held) rows[0].started = rows[0].started || own.move;
      if (rows[0]?.held === held) rows[0].count++;
      else rows.unshift({ held, count: 1, started: "" });
    }
    return rows.some(({ held }) => held) ? rows.slice(0, 10).map((row) => ({ ...row, count: Math.min(row.count, 99) })) : [];
  }

  /** The last blow, and who was free first after it.
   * @param {PlayedTick[]} ticks */
  blowInWords(ticks) {
    const index = ticks.map(({ hit }) => hit !== null).lastIndexOf(true), hit = ticks[index]?.hit;
    if (!hit || ticks.length - index > 180) return "";
    const [own, other] = [hit.side, 1 - hit.side].map((side) => ticks.findIndex((tick, i) => i > index + 1 && !tick.fighters[side].is_busy));
    const advantage = own < 0 || other < 0 ? "" : `\n${other >= own ? "+" : ""}${other - own} ticks for the attacker`;
    return `${hit.move} ${hit.blocked ? "is blocked" : `hits for ${round(100 * hit.damage, 1)}%`}${advantage}`;
  }

  draw() {
    const { fight } = this, ticks = this.history.slice(0, this.history.length - this.ticksBack), now = ticks[ticks.length - 1];
    const { clientWidth: width, clientHeight: height } = byId("play-canvas"), capsules = inputById("play-capsules").checked;
    const wanted = JSON.stringify([now?.tick, width, height, capsules]);
    if (!fight || !now || wanted === this.drawn) return;
    this.drawn = wanted;
    const { stage, motion } = fight, [own, other] = now.fighters, middle = (own.x + other.x) / 2;
    const scale = Math.min((height - 90) / 360, width / (Math.abs(own.x - other.x) + 340)), slack = Math.max(0, (width / scale - Math.abs(own.x - other.x) - 340) / 2);
    this.center = clamp(this.center, middle - slack, middle + slack);
    stage.camera = { scale, center: this.center };
    // The first frame fixes the marks on the floor.
    stage.draw({ ...motion, frames: [motion.frames[0], now.frame], clip: { ...motion.clip, attacking: [[], now.attacking] } }, 1, { silhouette: true, capsules });
    now.fighters.forEach(({ health, move, knockouts }, side) => {
      byId(`health-${side}`).style.width = `${100 * health}%`;
      setText(`doing-${side}`, move + (side === 0 && now.phase ? ` · ${phaseNames[now.phase]}` : "") + (knockouts ? ` · knocked out ${knockouts}×` : ""));
    });
    setText("blow", this.blowInWords(ticks));
    setText("play-clock", `Tick ${now.tick} · ${Math.round(Math.abs(own.x - other.x))} units apart`);
    const rows = this.inputRows(ticks), list = byId("inputs");
    if (list.dataset.rows === JSON.stringify(rows)) return;
    list.dataset.rows = JSON.stringify(rows);
    list.replaceChildren(...rows.map(({ held, count, started }) => make("li", {}, make("span", { className: "count" }, String(count)),
      make("b", {}, controlSigns.filter((_, bit) => held & (1 << bit)).join(" ") || "·"), make("span", { className: "started clip" }, started))));
  }

  /** @param {number} seconds */
  animate(seconds) {
    const mostAtOnce = 8, [gamepad] = this.pad.gamepads();
    if (!this.isPaused) this.owedSeconds = Math.min(this.owedSeconds + seconds * Number(inputById("play-speed").value), mostAtOnce * tickSeconds);
    // Rounding keeps a screen of 60 pictures a second at one tick for each.
    const due = Math.round(this.owedSeconds / tickSeconds);
    if (due > 0 && this.fight && !this.isWaiting) {
      this.owedSeconds -= due * tickSeconds;
      this.run(due);
    }
    this.draw();
    setText("play-pause", this.isPaused ? "Play" : "Pause");
    setText("gamepad", gamepad ? "A gamepad is connected: X punches, A kicks, B is ranged and Y is magic." : "To use a gamepad, press one of its buttons.");
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = { " ": () => this.pause(!this.isPaused), ".": () => this.step(1), ",": () => this.step(-1), r: () => this.start(this.dummy), h: () => byId("play-capsules").click() };
    if (this.pad.press(event)) return true;
    actions[event.key.toLowerCase()]?.();
    return event.key.toLowerCase() in actions;
  }
}
