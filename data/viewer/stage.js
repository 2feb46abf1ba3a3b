// Draws one frame of a show on a canvas, and touches nothing else in the document. It needs clips.js.
//   const stage = new Stage(canvas, show), motion = decodeClip(show, show.clips[0]);
//   stage.draw(motion, index, { silhouette: true, onion: true });
// CSS must size the canvas. Places on it are CSS pixels from its top left; `place`, `unplace` and `pointAt` use the
// camera of the last `draw`.

/** The layers to draw. `sides` colours left and right, and `left` mirrors the picture.
 * @typedef {Partial<Record<"silhouette" | "sides" | "points" | "edges" | "capsules" | "onion" | "trails" | "left", boolean>>} Toggles */

/** CSS pixels to a unit, the X in the middle of the canvas, and the floor's place from its top.
 * @typedef {{scale: number, center: number, floor?: number}} Camera */

/** @typedef {{model: Model, sides: [number, number][], triangleSides: number[]}} Figure */

/** A side that two like-facing triangles share lies inside the silhouette, so only the others are filled around.
 * @param {Model} model @returns {Figure} */
function sidesOf(model) {
  /** @type {Map<number, number>} */
  const known = new Map();
  /** @type {[number, number][]} */
  const sides = [];
  const triangleSides = model.triangles.map((from, i) => {
    const to = model.triangles[i - (i % 3) + ((i + 1) % 3)];
    const low = Math.min(from, to), high = Math.max(from, to), key = low * 2 ** 24 + high;
    const side = known.get(key) ?? sides.push([low, high]) - 1;
    known.set(key, side);
    return 2 * side + (from === low ? 0 : 1);
  });
  return { model, sides, triangleSides };
}

/** The triangles and capsules of one limb of the fighter. A triangle goes with two of its corners.
 * @param {Model} model @param {string} limb Its digit. @returns {Figure} */
function limbOf(model, limb) {
  const { limbs, triangles, capsules, edges } = model;
  const shared = (/** @type {number} */ a, /** @type {number} */ b) => (limbs[a] === limbs[b] ? limbs[a] : null);
  const ofTriangle = (/** @type {number} */ i) => shared(triangles[i], triangles[i + 1]) ?? shared(triangles[i + 1], triangles[i + 2]) ?? shared(triangles[i], triangles[i + 2]);
  return sidesOf({
    ...model,
    triangles: triangles.filter((_, i) => (ofTriangle(i - (i % 3)) ?? "0") === limb),
    capsules: capsules.filter(([edge]) => (shared(edges[edge][0], edges[edge][1]) ?? "0") === limb),
  });
}

/** By a limb's digit: left is amber and right is blue, as the points are, and legs are darker than arms. */
const limbColors = ["#14110f", "#d9951c", "#3f8fd0", "#b4740c", "#2a6aa3"];

class Stage {
  /** @param {HTMLCanvasElement} canvas @param {Show} show */
  constructor(canvas, show) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.show = show;
    this.scale = 1; // CSS pixels to a unit.
    this.facing = 1;
    /** Set it to hold the view still, as during a drag; null follows the motion.
     * @type {Camera | null} */
    this.camera = null;
    this.origin = { x: 0, y: 0 };
    this.fighter = sidesOf(show.model);
    this.opponent = show.opponent && sidesOf(show.opponent);
    /** @type {Figure[]} Made when first drawn. */
    this.limbs = [];
  }

  /** @param {Float32Array} frame @param {number} node @returns {[number, number]} */
  place(frame, node) {
    return [this.origin.x + this.facing * frame[2 * node] * this.scale, this.origin.y - frame[2 * node + 1] * this.scale];
  }

  /** The X and Y, in native units, at a place on the canvas.
   * @param {number} x @param {number} y @returns {[number, number]} */
  unplace(x, y) {
    return [(x - this.origin.x) / (this.facing * this.scale), (this.origin.y - y) / this.scale];
  }

  /** The camera stands still if the whole clip fits at a fair size. If not it follows, and keeps everyone in view.
   * @param {Motion} motion @param {Float32Array} frame @param {number} largest A limit to the scale.
   * @param {number} top The height to leave room for. @returns {Camera} */
  cameraFor(motion, frame, largest = Infinity, top = motion.bounds.top) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { left, right } = motion.bounds, ground = height < 360 ? 28 : 48, margins = 60;
    const byHeight = (height - ground - 22) / (top + 20);
    const byWidth = width / Math.min(right - left + margins, Math.max(380, motion.breadth + margins));
    const scale = Math.max(0.01, Math.min(largest, byHeight, byWidth));
    const slack = Math.max(0, (right - left + margins - width / scale) / 2), middle = (left + right) / 2;
    const center = Math.min(middle + slack, Math.max(middle - slack, focusOf(this.show, frame)));
    return { scale, center, floor: Math.min(height - ground, 0.7 * height + 0.3 * top * scale) };
  }

  /** @param {Camera} camera */
  aim({ scale, center, floor = this.canvas.clientHeight - 48 }) {
    this.scale = scale;
    this.origin = { x: this.canvas.clientWidth / 2 - this.facing * center * scale, y: Math.round(floor) };
  }

  /**
   * Ticks count metres from where the clip starts.
   * @param {number} start Its X.
   */
  drawFloor(start) {
    const { pen, origin, canvas } = this;
    pen.fillStyle = "#f3ead7";
    pen.fillRect(0, 0, canvas.clientWidth, origin.y);
    pen.fillStyle = "#d9c9a8";
    pen.fillRect(0, origin.y, canvas.clientWidth, canvas.clientHeight);
    pen.font = "11px system-ui, sans-serif";
    const spacing = Math.max(12, (0.5 / this.show.metresPerUnit) * this.scale), zero = origin.x + this.facing * start * this.scale;
    const metres = (/** @type {number} */ ticks) => `${+(((ticks * spacing) / this.scale) * this.show.metresPerUnit).toFixed(1)} m`;
    pen.textAlign = "center";
    for (let tick = Math.floor(-zero / spacing); zero + tick * spacing < canvas.clientWidth + spacing; tick++) {
      pen.fillStyle = "#75674d";
      const x = zero + tick * spacing;
      pen.fillRect(Math.round(x), origin.y, 1, 8);
      const labelled = tick % Math.ceil(44 / spacing) === 0;
      if (labelled && x > 20 && x < canvas.clientWidth - 20) pen.fillText(metres(tick), x, origin.y + 22);
    }
    pen.textAlign = "left";
    for (let tick = 1; origin.y - tick * spacing > 44 && spacing > 20; tick++) {
      pen.fillStyle = "#e6dac0";
      pen.fillRect(0, Math.round(origin.y - tick * spacing), canvas.clientWidth, 1);
      pen.fillStyle = "#8d7e62";
      pen.fillText(metres(tick), 8, origin.y - tick * spacing - 4);
    }
  }

  /** Adds a capsule that winds the same way as the triangles do.
   * @param {Path2D} path @param {Float32Array} frame @param {Model["edges"][number]} edge @param {number} radius @param {number} margin1 @param {number} margin2 */
  addCapsule(path, frame, edge, radius, margin1, margin2) {
    const [end1, end2] = edge;
    const [ax, ay] = this.place(frame, end1), [bx, by] = this.place(frame, end2);
    const heading = Math.atan2(by - ay, bx - ax), size = Math.abs(radius) * this.scale;
    const capsule = new Path2D();
    capsule.arc(ax + (bx - ax) * margin1, ay + (by - ay) * margin1, size, heading + Math.PI / 2, heading - Math.PI / 2);
    capsule.arc(bx + (ax - bx) * margin2, by + (ay - by) * margin2, size, heading - Math.PI / 2, heading + Math.PI / 2);
    capsule.closePath();
    path.addPath(capsule);
  }

  /** @param {Figure} figure @param {Float32Array} frame @returns {Path2D} */
  silhouette({ model, sides, triangleSides }, frame) {
    const { triangles, capsules, edges } = model;
    const windings = new Int16Array(sides.length);
    for (let i = 0; i < triangles.length; i += 3) {
      const a = 2 * triangles[i], b = 2 * triangles[i + 1], c = 2 * triangles[i + 2];
      const area = (frame[b] - frame[a]) * (frame[c + 1] - frame[a + 1]) - (frame[b + 1] - frame[a + 1]) * (frame[c] - frame[a]);
      const turn = area * this.facing > 0 ? -1 : 1;
      for (let j = i; j < i + 3; j++) windings[triangleSides[j] >> 1] += triangleSides[j] & 1 ? -turn : turn;
    }
    /** @type {Map<number, number[]>} */
    const leaving = new Map();
    windings.forEach((winding, side) => {
      const [from, to] = winding > 0 ? sides[side] : [sides[side][1], sides[side][0]];
      for (let i = 0; i < Math.abs(winding); i++) leaving.get(from)?.push(to) ?? leaving.set(from, [to]);
    });
    const path = new Path2D();
    for (const [start, ways] of leaving) {
      if (ways.length > 0) path.moveTo(...this.place(frame, start));
      for (let node = ways.pop(); node !== undefined; node = leaving.get(node)?.pop()) path.lineTo(...this.place(frame, node));
    }
    for (const [edge, ...shape] of capsules) this.addCapsule(path, frame, edges[edge], ...shape);
    return path;
  }

  /** @param {[number, number][]} points @param {string} color @param {number} width */
  stroke(points, color, width) {
    Object.assign(this.pen, { strokeStyle: color, lineWidth: width, lineCap: "round", lineJoin: "round" });
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
    this.pen.stroke();
  }

  /** @param {Path2D} path @param {string} color */
  fill(path, color) {
    this.pen.fillStyle = color;
    this.pen.fill(path);
  }

  /** @param {Motion} motion @param {number} index @param {Toggles} toggles @param {number} hovered A point, or -1. */
  draw(motion, index, toggles, hovered = -1) {
    const { canvas, pen } = this, { model } = this.show, { clip, frames } = motion, frame = frames[index];
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.facing = toggles.left ? -1 : 1;
    this.aim(this.camera ?? this.cameraFor(motion, frame));
    this.drawFloor(frames[0][2 * Math.max(0, model.pointNames.indexOf("NPivot"))]);

    const gap = Math.max(1, Math.round(clip.rate / 15));
    for (const offset of toggles.onion ? [-3, -2, -1, 1] : []) {
      const ghost = frames[index + offset * gap];
      if (ghost) this.fill(this.silhouette(this.fighter, ghost), offset < 0 ? `rgba(61, 132, 184, ${0.3 / -offset})` : "rgba(224, 165, 38, 0.3)");
    }
    if (toggles.silhouette && this.opponent) this.fill(this.silhouette(this.opponent, frame), "#6b5d49");
    if (toggles.silhouette) this.fill(this.silhouette(this.fighter, frame), "#14110f");
    for (const limb of toggles.silhouette && toggles.sides ? clip.limbOrders[index] : "") {
      const figure = this.limbs[+limb] ?? (this.limbs[+limb] = limbOf(model, limb));
      this.fill(this.silhouette(figure, frame), limbColors[+limb]);
    }
    const allEdges = [...model.edges, ...(this.show.opponent?.edges ?? [])];
    allEdges.forEach((edge) => {
      const [end1, end2, isMuscle, hitRadius, margin1, margin2] = edge;
      if (toggles.edges && !isMuscle) this.stroke([this.place(frame, end1), this.place(frame, end2)], "#5aa7a0", 1);
      if (!toggles.capsules || hitRadius === 0) return;
      const path = new Path2D();
      this.addCapsule(path, frame, edge, hitRadius, margin1, margin2);
      this.fill(path, "rgba(96, 190, 110, 0.45)");
    });
    for (const node of toggles.trails ? model.trails : []) {
      this.stroke(frames.slice(Math.max(0, index - Math.round(clip.rate / 2)), index + 1).map((past) => this.place(past, node)), "#c2521f", 2);
    }
    for (const edge of clip.attacking[index]) {
      const [end1, end2] = allEdges[edge];
      this.stroke([this.place(frame, end1), this.place(frame, end2)], "#d93a2b", Math.max(4, 6 * this.scale));
    }
    model.pointNames.forEach((name, node) => {
      if (!toggles.points && node !== hovered) return;
      const dot = new Path2D();
      dot.arc(...this.place(frame, node), node === hovered ? 6 : 2.5, 0, 2 * Math.PI);
      this.fill(dot, name.endsWith("_1") ? "#e0a526" : name.endsWith("_2") ? "#4fa3e0" : "#b65fc9");
    });
  }

  /** The body point at a place on the canvas, or -1. Of points close together, the main joints come first.
   * @param {Float32Array} frame @param {number} x @param {number} y */
  pointAt(frame, x, y) {
    let best = -1, nearest = 14;
    this.show.model.pointNames.forEach((_, node) => {
      const [px, py] = this.place(frame, node), gap = Math.hypot(px - x, py - y);
      if (gap < nearest - 1) [best, nearest] = [node, gap];
    });
    return best;
  }
}
