// A take's timeline: its strikes, the cut, the hits and the keys. Times are seconds of the source.
"use strict";

/** @typedef {{time: number, limb?: string, kind?: string}} HitSetting */

class TakeTimeline {
  /** @param {MovesScreen} desk */
  constructor(desk) {
    this.desk = desk;
    /** @type {[number, number] | null} The seconds in view; null for the whole take. */
    this.window = null;
    /** @type {{id: string, time: number} | null} */
    this.dragged = null;
    byId("lanes").onpointerdown = (event) => {
      if (event.target instanceof HTMLButtonElement) return;
      desk.seek(this.timeAt(event));
      follow(event, { move: (moved) => desk.seek(this.timeAt(moved)) });
    };
    byId("lanes").addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    byId("zoom").onclick = () => {
      const [from, to] = this.cut(), margin = (to - from) / 4;
      this.showOnly(this.window ? -Infinity : from - margin, this.window ? Infinity : to + margin);
    };
    byId("cut-in").onclick = () => desk.change(() => this.trimmed(0, desk.time));
    byId("cut-out").onclick = () => desk.change(() => this.trimmed(1, desk.time));
    byId("add-hit").onclick = () => {
      const time = round(desk.time, 3);
      desk.change(() => this.withHits([...this.hits(), { time }]));
    };
  }

  /** @returns {[number, number]} */
  span() {
    return this.window ?? [this.desk.take?.start ?? 0, this.desk.take?.end ?? 1];
  }

  /** @param {number} from @param {number} to */
  showOnly(from, to) {
    const { start = 0, end = 1 } = this.desk.take ?? {}, length = clamp(to - from, 0.2, end - start), first = clamp(from, start, end - length);
    this.window = length >= end - start ? null : [first, first + length];
    this.show();
  }

  /** @param {WheelEvent} event */
  zoom(event) {
    event.preventDefault();
    const [from, to] = this.span(), at = this.timeAt(event), factor = event.deltaY < 0 ? 0.8 : 1.25;
    const slide = Math.sign(event.deltaX || event.deltaY) * 0.1 * (to - from);
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.showOnly(from + slide, to + slide);
    else this.showOnly(at + (from - at) * factor, at + (to - at) * factor);
  }

  /** @param {MouseEvent} event */
  timeAt(event) {
    const [from, to] = this.span(), lanes = byId("lanes");
    return from + (to - from) * clamp(placeIn(lanes, event)[0] / lanes.clientWidth, 0, 1);
  }

  /** @param {number} time */
  left(time) {
    const [from, to] = this.span();
    return `${(100 * (time - from)) / (to - from)}%`;
  }

  /** @returns {[number, number]} */
  cut() {
    const { settings, view } = this.desk;
    return [settings.from ?? view?.report.from ?? 0, settings.to ?? view?.report.to ?? 1];
  }

  /** Those that were set, or else those that were found.
   * @returns {HitSetting[]} */
  hits() {
    const set = this.desk.settings.hits?.map((/** @type {number | HitSetting} */ hit) => (typeof hit === "number" ? { time: hit } : hit));
    return set ?? (this.desk.view?.report.hits ?? []).map((/** @type {Settings} */ hit) => ({ time: hit.source_time }));
  }

  /** A first hit brings damage with it, and the last takes it away.
   * @param {HitSetting[]} hits @returns {MoveChange} */
  withHits(hits) {
    const sorted = [...hits].sort((a, b) => a.time - b.time).map((hit) => (hit.limb || hit.kind ? hit : hit.time));
    const damage = hits.length === 0 ? { damage: null } : this.desk.settings.damage === undefined && this.hits().length === 0 ? { damage: 0.1 } : {};
    return { settings: { hits: sorted, ...damage } };
  }

  /** @param {0 | 1} end @param {number} time @returns {MoveChange} */
  trimmed(end, time) {
    const cut = this.cut(), shortest = 0.05;
    cut[end] = end === 0 ? Math.min(time, cut[1] - shortest) : Math.max(time, cut[0] + shortest);
    const [from, to] = cut.map((each) => round(Math.max(0, each), 3)), kept = this.hits().filter((hit) => from <= hit.time && hit.time <= to);
    const hits = this.desk.settings.hits && kept.length < this.hits().length ? this.withHits(kept).settings : {};
    return { settings: { strike: null, start: null, end: null, from, to, ...hits } };
  }

  /** Something that is dragged along its lane, or moved by the arrow keys.
   * @param {{id: string, className: string, title: string, current?: boolean}} look @param {number} time
   * @param {(time: number) => MoveChange} changeTo @param {[number, number]} limits */
  marker(look, time, changeTo, limits = [-Infinity, Infinity]) {
    const { desk } = this, snapped = (/** @type {number} */ raw) => round(clamp(round(raw, 2), ...limits), 3);
    const onpointerdown = (/** @type {PointerEvent} */ start) => {
      desk.seek(time);
      follow(start, {
        move: (event) => {
          this.dragged = { id: look.id, time: snapped(this.timeAt(event)) };
          desk.seek(this.dragged.time);
          desk.tryOut(changeTo(this.dragged.time));
          this.show();
        },
        end: async () => {
          const { dragged } = this, change = dragged && changeTo(dragged.time);
          if (change) await desk.change(() => change);
          if (this.dragged === dragged) this.dragged = null;
          this.show();
        },
        cancel: () => {
          this.dragged = null;
          desk.refresh();
        },
      });
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (!event.altKey || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
      event.preventDefault();
      const to = snapped(time + (event.key === "ArrowLeft" ? -0.01 : 0.01));
      desk.seek(to);
      desk.change(() => changeTo(to));
    };
    return make("button", { ...look, label: look.title, onpointerdown, onkeydown, style: { left: this.left(this.placed(look.id, time)) } });
  }

  /** @param {string} id @param {number} time */
  placed(id, time) {
    return this.dragged?.id === id ? this.dragged.time : time;
  }

  ruler() {
    const [from, to] = this.span(), step = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 600].find((each) => (to - from) / each <= 12) ?? 6000, ticks = [];
    for (let i = Math.ceil(from / step - 1e-6); i * step < to - (to - from) / 40; i++) ticks.push(make("span", { className: "tick", style: { left: this.left(i * step) } }, `${round(i * step, 2)}`));
    return ticks;
  }

  /** @param {TakeView} take */
  strikeMarks(take) {
    const { desk } = this, [from, to] = this.span(), room = byId("lanes").clientWidth / (to - from);
    return take.strikes.map(({ time, kind, limb, confidence }, i) => make("button", {
      id: `strike-${i + 1}`, className: "strike", current: desk.settings.strike === i + 1, style: { left: this.left(time) },
      title: `Cut around this ${kind}: ${spaced(limb)} at ${time} s, confidence ${confidence}`,
      onclick: () => desk.change(() => ({ settings: { strike: i + 1, from: null, to: null, start: null, end: null, hits: null, limb: null } })),
    }, (Math.min(take.strikes[i + 1]?.time ?? to, to) - time) * room > 96 ? `${i + 1} ${kind}` : `${i + 1}`));
  }

  cutMarks() {
    const cut = this.cut(), [from, to] = [this.placed("trim-0", cut[0]), this.placed("trim-1", cut[1])];
    return [
      make("span", { className: "cut", style: { left: this.left(from), width: `calc(${this.left(to)} - ${this.left(from)})` } }),
      ...(/** @type {const} */ ([0, 1])).map((end) => this.marker({ id: `trim-${end}`, className: "trim", title: `${end ? "To" : "From"} ${round(cut[end], 2)} s` }, cut[end], (time) => this.trimmed(end, time)))];
  }

  /** @param {Settings[]} keys */
  keyMarks(keys) {
    return keys.map(({ time }, i) => this.marker({ id: `key-${i}`, className: "key", title: `Key at ${time} s`, current: i === this.desk.posing.keyIndex() }, time,
      (to) => ({ keys: [{ path: ["keys", i, "time"], value: to }] }), [i > 0 ? keys[i - 1].time + 0.01 : 0, (keys[i + 1]?.time ?? Infinity) - 0.01]));
  }

  show() {
    const { take } = this.desk, hits = this.hits(), focused = byId("lanes").contains(document.activeElement) ? document.activeElement?.id : "";
    if (!take) return;
    /** @type {Record<string, HTMLElement[]>} */
    const lanes = { Seconds: this.ruler() };
    if (!take.is_posable) lanes.Strikes = this.strikeMarks(take);
    if (take.keyed) lanes.Keys = this.keyMarks(take.keyed.keys ?? []);
    lanes.Cut = this.cutMarks();
    lanes.Hits = hits.map(({ time }, i) => this.marker({ id: `hit-${i}`, className: "hit", title: `Hit at ${round(time, 2)} s` }, time,
      (to) => this.withHits(hits.map((hit, j) => (j === i ? { ...hit, time: to } : hit))), this.cut()));
    byId("lane-names").replaceChildren(...Object.keys(lanes).map((name) => make("div", {}, name)));
    byId("lane-rows").replaceChildren(...Object.values(lanes).map((marks) => make("div", { className: "lane" }, ...marks)));
    if (focused) document.getElementById(focused)?.focus();
    setText("zoom", this.window ? "Whole take" : "Zoom to cut");
  }
}
