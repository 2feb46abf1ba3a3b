// The Moves screen: a move's source beside what the game will play, on one clock.
"use strict";

class MovesScreen {
  constructor() {
    this.name = "";
    /** @type {MoveView | null} As saved, or as it would be after the change that is being tried. */ this.view = null;
    /** @type {Settings | null} Of the saved move. */ this.card = null;
    /** @type {TakeView | null} */ this.take = null;
    /** @type {Problem[]} Why there is no view. */ this.faults = [];
    this.takeKey = "";
    this.source = new Viewport("take-canvas");
    this.result = new Viewport("move-canvas");
    this.timeline = new TakeTimeline(this);
    this.posing = new Posing(this);
    /** The second of the source, and the frame of the result. Whichever is moved, the other follows. */
    this.time = 0;
    this.frame = 0;
    this.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    /** Counts requests, so that a late answer is dropped. */
    this.turn = 0;
    /** @type {MoveChange | null} */ this.nextTry = null;
    this.isTrying = false;
    this.shownKey = -1;
    /** @type {Set<string>} The folds of the panel that are open. */ this.opened = new Set();
    this.change = this.change.bind(this);
    this.wire();
  }

  wire() {
    const menu = inputById("add-move"), { library } = studio.catalogue;
    menu.append(make("option", { value: "" }, "Add a move…"), make("option", { value: "+file" }, "From a take…"), make("option", { value: "+keys" }, "A new keyed move"),
      Object.assign(make("optgroup", {}, ...Object.keys(library).sort().map((name) => make("option", { value: name, title: library[name] }, name))), { label: "Built in" }));
    menu.onchange = () => {
      menu.value === "+file" ? pickFiles("move") : this.add(menu.value === "+keys" ? "" : menu.value);
      menu.value = "";
      menu.blur();
    };
    byId("moves-empty").append(make("h1", {}, "No moves yet"), make("p", {}, "The fighter has the game's own moves. Drop a take here, or begin with one of these."),
      make("div", { className: "buttons" }, make("button", { className: "primary", onclick: () => pickFiles("move") }, "Choose a take"),
        make("button", { id: "first-keyed", onclick: () => this.add("") }, "Pose a new move"), make("button", { id: "first-built-in", onclick: () => this.add("round_kick") }, "Add a round kick")));
    byId("move-filter").oninput = () => this.showList();
    byId("move-play").onclick = () => this.togglePlay();
    byId("move-panel").addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && this.opened[target.open ? "add" : "delete"](target.id), true);
    const bar = byId("phase-bar"), scrub = (/** @type {PointerEvent} */ event) => this.seekFrame((placeIn(bar, event)[0] / bar.clientWidth) * this.result.frameCount);
    bar.onpointerdown = (event) => {
      scrub(event);
      follow(event, { move: scrub });
    };
  }

  /** @returns {Settings} */
  get settings() {
    return studio.state.moves[this.name]?.effective ?? {};
  }

  /** @param {string} builtIn */
  add(builtIn) {
    return save("add-move", (revision) => ({ revision, built_in: builtIn }), (name) => {
      this.choose(name);
      if (builtIn === "") [this.isPlaying, this.time] = [false, 0.3];
    });
  }

  /** @param {string} name */
  choose(name) {
    Object.assign(this, { name, frame: 0, card: null, nextTry: null });
    this.source.camera = this.timeline.window = null;
  }

  /** @param {string} name */
  async open(name) {
    if (studio.saving > 0) await lastChange;
    this.choose(name);
    await this.refresh();
  }

  /** A capture is turned to face its strike, and is not sent again while its cut is dragged.
   * @param {Settings} settings */
  keyOfTake(settings) {
    const { source, action, strike, armature, fps, mid_frames: mid, reference_frame: reference, scale, clean, person, slow_motion: slow } = settings;
    const { folder, outside_changes: outside, moves } = studio.state;
    return moves[this.name]?.is_keyed ? "" : JSON.stringify([folder, outside, this.name, source, action, strike, armature, fps, mid, reference, scale, clean, person, slow]);
  }

  /** @param {MoveView} view @param {string} takeKey */
  accept(view, takeKey) {
    this.view = view;
    if (view.card !== undefined) this.card = view.card;
    this.result.load(view.show);
    if (view.source) {
      [this.take, this.takeKey] = [view.source, takeKey];
      this.source.load(view.source.show);
      if (this.source.shown) this.source.shown.motion.clip.rate = view.source.rate;
      this.time = clamp(this.time, view.source.start, view.source.end);
    }
    if (!this.isPlaying) this.frame = this.frameAt(this.time);
    byId("phases").replaceChildren(...view.show.clips[0].spans.map(([phase, frames, ticks]) =>
      make("span", { className: `phase${phase}`, title: phaseNames[phase], style: { flexGrow: frames } }, phase > 0 && String(ticks))));
    document.getElementById("measures")?.replaceChildren(...present(moveMeasures(this)));
    this.timeline.show();
    // Saving comes next, and would hold up a picture that waited its turn.
    if (!byId("moves").hidden) this.animate(0);
  }

  /** @param {string} call @param {MoveChange} change */
  async fetch(call, change) {
    const turn = ++this.turn, takeKey = this.keyOfTake({ ...this.settings, ...change.settings });
    const source = takeKey === "" ? !change.settings : takeKey !== this.takeKey;
    const view = await ask(call, { ...change, name: this.name, source });
    if (turn === this.turn) this.accept(view, takeKey);
  }

  /** Shows a change without saving it. Of those that come while one is being made, only the last is.
   * @param {MoveChange} change */
  async tryOut(change) {
    this.nextTry = change;
    if (this.isTrying) return;
    this.isTrying = true;
    for (let next; (next = this.nextTry);) {
      this.nextTry = null;
      await this.fetch("try-move", next).then(() => toast([]), (error) => toast(problemsOf(error)));
    }
    this.isTrying = false;
  }

  /** Shows a change at once, and then saves it, which takes longer.
   * @param {() => MoveChange} changeOf */
  change(changeOf) {
    const { name } = this;
    this.nextTry = null;
    return save("edit-move", async (revision) => {
      const change = changeOf();
      // Whatever is wrong with it, saving will say.
      await this.fetch("try-move", change).catch(problemsOf);
      return { ...change, name, revision };
    });
  }

  async refresh() {
    const { moves } = studio.state, names = Object.keys(moves);
    if (!names.includes(this.name)) this.choose(names.find((name) => moves[name].effective.damage) ?? names[0] ?? "");
    byId("moves-empty").hidden = names.length > 0;
    byId("move-desk").hidden = byId("move-panel").hidden = names.length === 0;
    this.showList();
    // A drag that has begun since is already showing something newer.
    if (names.length === 0 || studio.isDragging) return;
    try {
      await this.fetch("move", {});
    } catch (error) {
      Object.assign(this, { faults: problemsOf(error), view: null, take: null, takeKey: "" });
      this.source.load(null);
      this.result.load(null);
      for (const id of ["phases", "lane-rows"]) byId(id).replaceChildren();
    }
    const { take } = this, source = studio.state.moves[this.name]?.given.source ?? "";
    setText("take-title", take?.keyed ? "Keys" : "Take");
    setText("take-hint", take?.is_posable ? `Drag a handle to pose${studio.state.settings?.moves[this.name]?.source && !source.startsWith("builtin:") ? " this moment" : " your own copy of this move"}.`
      : `Click a strike of ${baseName(source)}, or drag the cut.`);
    this.showPanel();
  }

  showList() {
    const { moves, settings } = studio.state, wanted = inputById("move-filter").value.toLowerCase();
    const row = (/** @type {string} */ name) => {
      const { key, role, after } = moves[name].effective;
      return make("button", { id: `list-${name}`, title: name, current: name === this.name, onclick: () => this.open(name) }, make("span", { className: "clip" }, name),
        make("small", { className: "clip" }, key && key !== "none" ? key + (after ? ` after ${after}` : "") : spaced(role ?? (key ? "reaction" : "attack"))));
    };
    const names = Object.keys(moves).filter((name) => name.includes(wanted)), own = names.filter((name) => settings?.moves[name]?.source), shared = names.filter((name) => !own.includes(name));
    byId("move-filter").hidden = Object.keys(moves).length < 8 && wanted === "";
    const place = `${this.name} ${own.includes(this.name)}`, list = byId("move-list");
    refill(list, () => [own.length > 0 && heading("This fighter's"), ...own.map(row), shared.length > 0 && heading("Shared"), ...shared.map(row)]);
    if (list.dataset.place !== place) list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    list.dataset.place = place;
  }

  showPanel() {
    this.shownKey = this.posing.keyIndex();
    refill(byId("move-panel"), () => movePanel(this));
  }

  /** The report has a time of the source for each sample, and the game's spline draws a sample `lag` ticks late. */
  get sampling() {
    const ticks = (this.view?.report.mid_frames ?? 0) + 1;
    return { times: /** @type {number[]} */ (this.view?.report.source_seconds ?? [0]), ticks, lag: ticks + (ticks - 1) / 2 };
  }

  /** @param {number} time */
  frameAt(time) {
    const { times, ticks, lag } = this.sampling, next = times.findIndex((each) => each >= time);
    const sample = next < 0 ? Infinity : next === 0 ? 0 : next - (times[next] - time) / (times[next] - times[next - 1]);
    return clamp(Math.round(sample * ticks + lag), 0, this.result.frameCount - 1);
  }

  /** @param {number} frame */
  timeAt(frame) {
    const { times, ticks, lag } = this.sampling, sample = clamp((Math.floor(frame) - lag) / ticks, 0, times.length - 1);
    return times[Math.floor(sample)] + (sample % 1) * (times[Math.ceil(sample)] - times[Math.floor(sample)]);
  }

  sourceFrame() {
    return this.take ? clamp(this.source.frameCount - 1 - Math.round((this.take.last_frame_at - this.time) * this.take.rate), 0, this.source.frameCount - 1) : 0;
  }

  /** @param {number} time @param {number} frame */
  seek(time, frame = this.frameAt(time)) {
    Object.assign(this, { isPlaying: false, time: clamp(time, this.take?.start ?? 0, this.take?.end ?? 0), frame });
    if (!this.posing.pointer) this.source.camera = null;
    if (this.posing.keyIndex() === this.shownKey || this.timeline.dragged) return;
    this.showPanel();
    this.timeline.show();
  }

  /** @param {number} frame */
  seekFrame(frame) {
    const within = clamp(Math.floor(frame), 0, this.result.frameCount - 1);
    this.seek(this.timeAt(within), within);
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying;
    this.source.camera = null;
    this.showPanel();
    this.timeline.show();
  }

  /** @param {number} seconds */
  animate(seconds) {
    const { shown } = this.result, on = (/** @type {string} */ id) => inputById(id).checked, { posing } = this;
    setText("move-play", this.isPlaying ? "Pause" : "Play");
    if (!shown || byId("move-desk").hidden) return;
    if (this.isPlaying) {
      this.frame = (this.frame + seconds * shown.motion.clip.rate * Number(inputById("move-speed").value)) % this.result.frameCount;
      this.time = this.timeAt(this.frame);
    }
    this.result.draw(this.frame, { capsules: on("move-capsules"), trails: on("trails"), sides: on("sides") });
    const overlay = [posing.part, posing.hovered, posing.pointer, this.shownKey, this.isPlaying];
    if (this.source.draw(this.sourceFrame(), { onion: on("onion") && !this.isPlaying, sides: on("sides") }, overlay) && this.source.shown) posing.draw(this.source.shown.stage.pen);
    byId("playhead").style.left = this.timeline.left(this.time);
    byId("phase-head").style.left = `${(100 * (Math.floor(this.frame) + 0.5)) / this.result.frameCount}%`;
    setText("move-clock", `${this.time.toFixed(2)} s · tick ${Math.floor(this.frame)} ${phaseNames[shown.motion.clip.phases[Math.floor(this.frame)]] ?? ""}`);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = (event.shiftKey ? 10 : 1) / (this.take?.rate ?? 60), times = this.take?.keyed?.keys?.map(({ time }) => time) ?? this.take?.strikes.map(({ time }) => time) ?? [];
    const listed = [...byId("move-list").querySelectorAll("button")], at = listed.findIndex(({ id }) => id === `list-${this.name}`);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.togglePlay(),
      arrowleft: () => this.seek(this.time - step),
      arrowright: () => this.seek(this.time + step),
      arrowup: () => listed[at - 1]?.click(),
      arrowdown: () => listed[at + 1]?.click(),
      ",": () => this.seek(times.filter((time) => time < this.time - 0.005).pop() ?? this.time),
      ".": () => this.seek(times.find((time) => time > this.time + 0.005) ?? this.time),
      h: () => byId("add-hit").click(),
      i: () => byId("cut-in").click(),
      o: () => byId("cut-out").click(),
      delete: () => document.getElementById("delete-key")?.click(),
    };
    const action = this.view ? actions[event.key.toLowerCase()] : undefined;
    action?.();
    return action !== undefined;
  }
}
