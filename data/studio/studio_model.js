// The source model with its skeleton: turning it, picking a bone or a part, and dragging the joints of a bare mesh.
"use strict";

/** @type {Record<string, Triple>} */
const classColors = { body: [214, 200, 176], cloth: [92, 156, 214], hair: [224, 124, 70], accessory: [120, 186, 98], outline: [150, 140, 160] };
/** @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
const dot3 = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

class ModelPane {
  /** @param {{onPick: (what: "bone" | "mesh") => void, onJoint: (role: string, place: Triple) => void}} calls */
  constructor(calls) {
    this.calls = calls;
    this.canvas = canvasById("model-canvas");
    /** @type {ModelView | null} */ this.model = null;
    /** @type {{positions: Float32Array, faces: Int32Array}[]} */ this.meshes = [];
    /** @type {{raster: Raster, picture: HTMLCanvasElement, key: string} | null} */ this.shaded = null;
    this.middle = [0, 0, 0];
    this.size = [1, 1, 1];
    this.camera = { turn: 0, zoom: 1, x: 0, y: 0 };
    /** What is chosen and pointed at. `only` is a class that is shown alone. */
    this.marks = { bone: -1, mesh: -1, hovered: -1, only: "" };
    this.drawn = "";
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => studio.isDragging || (this.marks.hovered = this.boneAt(placeIn(this.canvas, event)));
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  /** @param {ModelView | null} model */
  load(model) {
    if (model?.bones.length !== this.model?.bones.length || model?.meshes.length !== this.model?.meshes.length) this.marks = { bone: -1, mesh: -1, hovered: -1, only: "" };
    this.model = model;
    this.meshes = (model?.meshes ?? []).map(({ positions, faces }) => ({ positions: new Float32Array(bytesOf(positions)), faces: new Int32Array(bytesOf(faces)) }));
    this.shaded = null;
    this.drawn = "";
    const kept = this.meshes.filter((_, i) => !model?.meshes[i].skipped);
    model?.axes.forEach(([x, y, z], axis) => {
      let low = Infinity, high = -Infinity;
      for (const { positions } of kept.length > 0 ? kept : this.meshes) {
        for (let i = 0; i < positions.length; i += 3) {
          const along = x * positions[i] + y * positions[i + 1] + z * positions[i + 2];
          low = Math.min(low, along);
          high = Math.max(high, along);
        }
      }
      [this.middle[axis], this.size[axis]] = high > low ? [(low + high) / 2, high - low] : [0, 1];
    });
  }

  /** @param {number} turn Radians from the front. */
  face(turn) {
    this.camera = { turn, zoom: 1, x: 0, y: 0 };
  }

  /** Rows that give a point of the file its X, Y and nearness on the canvas, each with an offset as its fourth. */
  projection() {
    const { clientWidth: width, clientHeight: height } = this.canvas, { turn, zoom, x, y } = this.camera;
    const axes = this.model?.axes ?? [], sin = Math.sin(turn), cos = Math.cos(turn);
    const scale = zoom * Math.min((0.88 * height) / this.size[1], (0.9 * width) / Math.max(this.size[0], this.size[2]));
    return [[sin, 0, -cos, width / 2 + x], [0, -1, 0, height / 2 + y], [cos, 0, sin, 0]].map((row) =>
      [...[0, 1, 2].map((i) => scale * dot3(row, axes.map((axis) => axis[i]))), row[3] - scale * dot3(row, this.middle)]);
  }

  /** Where each bone's joint is on the canvas. */
  bonePlaces() {
    const rows = this.projection().slice(0, 2);
    return (this.model?.bones ?? []).map(({ position }) => rows.map((row) => dot3(row, position) + row[3]));
  }

  /** @param {number} bone */
  roleOf(bone) {
    return Object.entries(this.model?.roles ?? {}).find(([, role]) => role.bone === bone)?.[0] ?? "";
  }

  /** @param {number} bone */
  isDraggable(bone) {
    return bone >= 0 && this.roleOf(bone) in (this.model?.auto_rig?.joints ?? {});
  }

  /** Control bones that move nothing are left out.
   * @param {number} bone */
  isShown(bone) {
    return inputById("show-bones").checked && (!!this.model?.bones[bone].deforms || this.roleOf(bone) !== "");
  }

  /** Of joints that lie together, one with a role comes first.
   * @param {number[]} place */
  boneAt([x, y]) {
    let best = -1, nearest = 12;
    this.bonePlaces().forEach(([px, py], bone) => {
      const gap = Math.hypot(px - x, py - y) - (this.roleOf(bone) ? 2 : 0);
      if (gap < nearest && this.isShown(bone)) [best, nearest] = [bone, gap];
    });
    return best;
  }

  /** @param {WheelEvent} event */
  zoom(event) {
    event.preventDefault();
    const { camera, canvas } = this, [x, y] = placeIn(canvas, event), zoom = clamp(camera.zoom * (event.deltaY < 0 ? 1.15 : 1 / 1.15), 0.5, 12);
    const toward = (/** @type {number} */ offset, /** @type {number} */ pointer) => pointer + ((offset - pointer) * zoom) / camera.zoom;
    this.camera = { ...camera, zoom, x: toward(camera.x, x - canvas.clientWidth / 2), y: toward(camera.y, y - canvas.clientHeight / 2) };
  }

  /** @param {PointerEvent} start */
  press(start) {
    if (!this.model) return;
    const place = placeIn(this.canvas, start), bone = this.boneAt(place), before = this.camera, [across, down] = this.projection();
    const pans = start.shiftKey || start.button !== 0, joint = !pans && this.isDraggable(bone) ? this.model.bones[bone] : null, from = joint?.position;
    follow(start, {
      move: (event) => {
        const dx = event.clientX - start.clientX, dy = event.clientY - start.clientY;
        if (joint && from) joint.position = /** @type {Triple} */ (from.map((value, i) => value + (dx * across[i] + dy * down[i]) / dot3(down, down)));
        else this.camera = pans ? { ...before, x: before.x + dx, y: before.y + dy } : { ...before, turn: before.turn + dx / 110 };
        this.drawn = "";
      },
      end: (hasMoved) => {
        if (hasMoved && !joint) return;
        const mesh = bone < 0 ? this.shaded?.raster.ownerAt(place[0] * devicePixelRatio, place[1] * devicePixelRatio) ?? -1 : -1;
        Object.assign(this.marks, { bone, mesh });
        this.calls.onPick(mesh < 0 ? "bone" : "mesh");
        if (hasMoved && joint) this.calls.onJoint(this.roleOf(bone), /** @type {Triple} */ (joint.position.map((value) => Number(value.toPrecision(5)))));
      },
      cancel: () => {
        if (joint && from) joint.position = from;
        this.drawn = "";
      },
    });
  }

  /** @param {ModelView} model */
  shade(model) {
    const { width, height } = this.canvas, { mesh: chosen, only } = this.marks, key = JSON.stringify([width, height, this.camera, chosen, only]);
    if (this.shaded?.key === key) return this.shaded.picture;
    const raster = new Raster(width, height), rows = this.projection().map((row) => row.map((value) => value * devicePixelRatio));
    this.meshes.forEach(({ positions, faces }, index) => {
      const { skipped, class: kind } = model.meshes[index];
      if (index !== chosen && (skipped || (only && kind !== only))) return;
      const points = new Float32Array(positions.length);
      rows.forEach(([x, y, z, offset], axis) => {
        for (let i = 0; i < points.length; i += 3) points[i + axis] = x * positions[i] + y * positions[i + 1] + z * positions[i + 2] + offset;
      });
      raster.add(points, faces, index !== chosen ? classColors[kind] : skipped ? [239, 111, 95] : [255, 224, 110], index);
    });
    const picture = make("canvas", { width, height });
    picture.getContext("2d")?.putImageData(raster.image, 0, 0);
    this.shaded = { raster, picture, key };
    return picture;
  }

  draw() {
    const { canvas, model, marks } = this;
    const wanted = JSON.stringify([canvas.clientWidth, canvas.clientHeight, this.camera, marks, inputById("show-bones").checked]);
    if (wanted === this.drawn || canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
    this.drawn = wanted;
    const pen = freshPen(canvas);
    if (!model) return;
    canvas.style.cursor = this.isDraggable(marks.hovered) ? "move" : marks.hovered >= 0 ? "pointer" : "grab";
    pen.drawImage(this.shade(model), 0, 0, canvas.clientWidth, canvas.clientHeight);
    const places = this.bonePlaces(), shown = [...model.bones.keys()].filter((bone) => this.isShown(bone));
    const swinging = new Set(model.springs.map(({ bone }) => bone));
    pen.beginPath();
    for (const bone of shown.filter((each) => model.bones[each].parent >= 0)) {
      const [x, y] = places[model.bones[bone].parent];
      pen.moveTo(x, y);
      pen.lineTo(places[bone][0], places[bone][1]);
    }
    for (const [strokeStyle, lineWidth] of [["#14110f90", 3.5], ["#fffc", 1.2]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    for (const bone of shown.filter((each) => !this.roleOf(each))) drawDot(pen, places[bone], 3, swinging.has(model.bones[bone].name) ? "#74e2a0" : "#f3ead7");
    for (const bone of shown.filter((each) => this.roleOf(each))) drawDot(pen, places[bone], this.isDraggable(bone) ? 7.5 : 5.5, sideColor(this.roleOf(bone)));
    for (const bone of new Set([marks.bone, marks.hovered].filter((each) => each >= 0))) {
      const role = this.roleOf(bone);
      drawDot(pen, places[bone], 10, "#fff3", "#fff");
      drawTag(pen, places[bone], model.auto_rig && role ? spaced(role) : model.bones[bone].name + (role && ` · ${spaced(role)}`));
    }
  }
}
