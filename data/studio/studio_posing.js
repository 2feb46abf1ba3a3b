// Posing a keyed move: the handles on the body, and the values of the key under the playhead. The server makes the keys.
"use strict";

/** For each kind of part, its parameters in docs/keys.md. */
const partParameters = /** @type {Record<string, string[]>} */ ({
  root: ["offset"],
  pelvis: ["offset", "turn", "bow", "lean", "lying", "lift"],
  chest: ["turn", "bow", "lean"],
  head: ["turn", "bow", "lean"],
  hand: ["at", "offset", "body", "bend", "twist", "fist", "open", "flat", "aim", "turn"],
  foot: ["at", "offset", "body", "bend", "turn", "heel"],
});

class Posing {
  /** @param {MovesScreen} desk */
  constructor(desk) {
    this.desk = desk;
    this.part = "left_hand";
    this.hovered = "";
    /** @type {number[] | null} Where the dragged handle is on the canvas. */
    this.pointer = null;
    const { canvas } = desk.source;
    canvas.onpointermove = (event) => {
      if (!studio.isDragging) this.hovered = this.partAt(placeIn(canvas, event));
      canvas.style.cursor = this.hovered ? "move" : "";
    };
    canvas.onpointerdown = (event) => this.press(event);
  }

  /** The key under the playhead, or -1.
   * @param {number} time */
  keyIndex(time = this.desk.time) {
    return this.desk.isPlaying ? -1 : this.desk.take?.keyed?.keys?.findIndex((key) => Math.abs(key.time - time) < 0.005) ?? -1;
  }

  /** Where each part's handle is on the canvas.
   * @returns {[string, [number, number]][]} */
  handles() {
    const { shown } = this.desk.source;
    if (!shown || !this.desk.take?.is_posable) return [];
    const frame = shown.motion.frames[this.desk.sourceFrame()];
    return Object.entries(studio.catalogue.handles).map(([part, node]) => [part, shown.stage.place(frame, node)]);
  }

  /** @param {number[]} place */
  partAt([x, y]) {
    const gaps = this.handles().map(([part, [px, py]]) => ({ part, gap: Math.hypot(px - x, py - y) }));
    return gaps.filter(({ gap }) => gap < 18).sort((a, b) => a.gap - b.gap)[0]?.part ?? "";
  }

  /** @param {PointerEvent} start */
  press(start) {
    const { desk } = this, { canvas, shown } = desk.source, part = this.partAt(placeIn(canvas, start));
    const from = this.handles().find(([name]) => name === part)?.[1];
    desk.seek(desk.take?.is_posable ? desk.take.keyed?.keys?.[this.keyIndex()]?.time ?? round(desk.time, 2) : desk.time);
    if (!shown || !from) return;
    const { stage } = shown, { time } = desk;
    /** @type {MoveChange} */
    let change = {};
    this.part = part;
    desk.showPanel();
    // The view would otherwise slide away under the pointer as the pose changes.
    desk.source.camera = { scale: stage.scale, center: stage.unplace(canvas.clientWidth / 2, 0)[0], floor: stage.origin.y };
    const letGo = () => (this.pointer = desk.source.camera = null);
    follow(start, {
      move: (event) => {
        this.pointer = [from[0] + event.clientX - start.clientX, from[1] + event.clientY - start.clientY];
        const [x, y] = stage.unplace(this.pointer[0], this.pointer[1]);
        desk.tryOut(change = { drag: { part, time, x, y } });
      },
      end: (hasMoved) => {
        this.pointer = null;
        if (hasMoved) desk.change(() => change);
      },
      cancel: () => {
        letGo();
        desk.refresh();
      },
    });
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const key = this.desk.take?.keyed?.keys?.[this.keyIndex()];
    for (const [part, place] of this.handles()) {
      const isChosen = part === this.part && !this.desk.isPlaying;
      if (isChosen && this.pointer) {
        Object.assign(pen, { strokeStyle: sideColor(part), lineWidth: 1.5 }).stroke(new Path2D(`M${place}L${this.pointer}`));
        drawDot(pen, this.pointer, 4, "#fff");
      }
      // A part that the key names is solid.
      drawDot(pen, place, part === this.hovered || isChosen ? 9.5 : 7, key?.[part] ? sideColor(part) : `${sideColor(part)}55`, key?.[part] || isChosen ? "#fff" : sideColor(part));
      if (part === this.hovered && !this.pointer) drawTag(pen, place, spaced(part));
    }
  }

  /** @returns {Child[]} */
  panel() {
    const { desk, part } = this, keyed = desk.take?.keyed, key = keyed?.keys?.[this.keyIndex()];
    if (!keyed) return [];
    const length = fieldRow({ id: "keys-end", name: "Ends at", kind: "number", value: keyed.end, usual: round(desk.take?.end ?? 0, 2), help: "The second at which it is back in the guard",
      set: (value) => desk.change(() => ({ keys: [{ path: ["end"], value }] })) });
    if (!key) return [heading("Keys"), hint("Click a key on the timeline to see its values. Dragging a handle anywhere else makes a new one."), length];
    const change = (/** @type {Change[]} */ changes) => desk.change(() => ({ keys: changes.map(({ path, value }) => ({ path: ["keys", desk.take?.keyed?.keys?.findIndex(({ time }) => time === key.time) ?? -1, ...path], value })) }));
    const places = ["at", "offset", "body"], isVector = (/** @type {string} */ name) => places.includes(name) || name === "bend";
    const ownPlace = places.find((name) => key[part]?.[name]);
    const rows = partParameters[part.replace(/^.*_/, "")].filter((name) => !places.includes(name) || name === (ownPlace ?? "offset")).map((name) => fieldRow({
      id: `pose-${name}`, name: capital(name), kind: isVector(name) ? "triple" : "number", value: key[part]?.[name], help: isVector(name) ? "Forward, up and left, in metres" : "",
      set: (value) => change([{ path: [part, name], value }]),
    }));
    const pick = (/** @type {string} */ name) => () => {
      this.part = name;
      desk.showPanel();
    };
    return [
      heading(`Key at ${key.time} s`),
      make("div", { className: "chips" }, ...[...Object.keys(studio.catalogue.handles), "root"].map((name) =>
        make("button", { id: `pose-part-${name}`, current: name === part, onclick: pick(name) }, key[name] && swatch(sideColor(name)), spaced(name)))),
      make("details", { id: "key-values", open: desk.opened.has("key-values") }, make("summary", {}, `Values of the ${spaced(part)}`), ...rows, length),
      make("div", { className: "buttons" },
        make("button", { id: "clear-part", disabled: !key[part], onclick: () => change([{ path: [part] }]) }, `Clear ${spaced(part)}`),
        make("button", { id: "delete-key", className: "danger", onclick: () => change([{ path: [] }]) }, "Delete key"))];
  }
}
