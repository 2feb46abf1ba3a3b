// A weapon from the side, with the hand that is dragged along it and the tip that sizes it.
"use strict";

class HoldPane {
  /** @param {(id: string, key: "grip" | "size", value: number) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.canvas = canvasById("hold-canvas");
    /** @type {WeaponView | null} */ this.weapon = null;
    /** Where the two handles are, in lengths of the weapon. */
    this.handles = { grip: 0, tip: 1 };
    this.drawn = "";
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => (this.canvas.style.cursor = this.handleAt(event) ? "ns-resize" : "");
  }

  /** @param {WeaponView | null} weapon */
  load(weapon) {
    this.weapon = weapon;
    this.handles = { grip: weapon?.grip ?? 0, tip: 1 };
    this.drawn = "";
  }

  /** It stands on its butt.
   * @param {number} along @param {number} across @returns {[number, number]} */
  place(along, across = 0) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    return [width / 2 + 0.72 * height * across, height * (0.9 - 0.72 * along)];
  }

  /** @param {MouseEvent} event */
  handleAt(event) {
    const [x, y] = placeIn(this.canvas, event);
    return /** @type {const} */ (["grip", "tip"]).find((name) => Math.hypot(this.place(this.handles[name])[0] - x, this.place(this.handles[name])[1] - y) < 22);
  }

  /** @param {PointerEvent} start */
  press(start) {
    const { weapon } = this, name = this.handleAt(start);
    if (!weapon || !name) return;
    const from = this.handles[name], size = studio.state.gear[weapon.id].size ?? 1, { low, high } = studio.catalogue.gear.size;
    follow(start, {
      move: (event) => {
        const along = from - (event.clientY - start.clientY) / (0.72 * this.canvas.clientHeight);
        this.handles[name] = name === "grip" ? clamp(along, 0, 1) : clamp(along, low / size, high / size);
      },
      end: (hasMoved) => hasMoved && (name === "grip" ? this.onChange(weapon.id, "grip", round(this.handles.grip, 2)) : this.onChange(weapon.id, "size", round(size * this.handles.tip, 2))),
      cancel: () => this.load(weapon),
    });
  }

  draw() {
    const { canvas, weapon } = this, { grip, tip } = this.handles;
    const wanted = JSON.stringify([canvas.clientWidth, canvas.clientHeight, grip, tip]);
    if (!weapon || wanted === this.drawn) return;
    this.drawn = wanted;
    const pen = freshPen(canvas), { outline } = weapon;
    Object.assign(pen, { fillStyle: "#d6c8b0", strokeStyle: "#d6c8b0", lineWidth: 0.7, lineJoin: "round" });
    for (let i = 0; i < outline.length; i += 6) {
      pen.beginPath();
      for (let j = i; j < i + 6; j += 2) pen.lineTo(...this.place(tip * outline[j], tip * outline[j + 1]));
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
    const tagAt = (/** @type {number} */ along, /** @type {string} */ text) => drawTag(pen, [this.place(along)[0] + 14, this.place(along)[1] + 18], text);
    if (weapon.second_hand !== null) drawDot(pen, this.place(tip * (weapon.second_hand + grip - weapon.grip)), 10, "#4fa3e080");
    drawDot(pen, this.place(tip * grip), 14, "#f0b430d0", "#fff");
    tagAt(tip * grip, `Hand: ${Math.round(100 * grip)}% from the butt`);
    drawDot(pen, this.place(tip), 8, "#c77fd8", "#fff");
    tagAt(tip, `Size: ${round(tip * (studio.state.gear[weapon.id]?.size ?? 1), 2)}×`);
  }
}
