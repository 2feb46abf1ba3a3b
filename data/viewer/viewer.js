// The controls. Users' text only ever goes into textContent.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @type {Show} */
const show = JSON.parse(element("data").textContent ?? "");
const stage = new Stage(/** @type {HTMLCanvasElement} */ (element("stage")), show);
const speed = /** @type {HTMLSelectElement} */ (element("speed"));

let motion = decodeClip(show, show.clips[0]);
let position = 0; // In frames, with a fraction while playing.
let playing = false, lastTime = 0;
/** @type {{x: number, y: number} | null} */
let pointer = null;

function redraw() {
  const { clip, frames } = motion, index = Math.floor(position);
  const on = (/** @type {string} */ id) => input(id).checked;
  const hovered = pointer ? stage.pointAt(frames[index], pointer.x, pointer.y) : -1;
  const toggles = { silhouette: on("silhouette"), points: on("points"), edges: on("edges"), capsules: on("capsules"), onion: on("onion"), trails: on("trails"), left: on("left") };
  stage.draw(motion, index, toggles, hovered);
  input("scrub").value = String(index);
  element("play").textContent = playing ? "Pause" : "Play";
  element("readout").textContent = [clip.captions?.[index], phaseNames[clip.phases[index]], `sample ${clip.samples[index]}`, `frame ${index + 1} of ${frames.length}`, `${(index / clip.rate).toFixed(2)} s`]
    .filter(Boolean).join(" · ");
  const tooltip = element("tooltip");
  tooltip.hidden = hovered < 0;
  if (!pointer || hovered < 0) return;
  tooltip.textContent = `${show.model.pointNames[hovered]} (${frames[index][2 * hovered].toFixed(1)}, ${frames[index][2 * hovered + 1].toFixed(1)})`;
  tooltip.style.left = `${Math.min(pointer.x + 14, stage.canvas.clientWidth - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${Math.max(0, pointer.y - 34)}px`;
}

/** @param {number} time */
function advance(time) {
  if (playing) {
    const count = motion.frames.length;
    position += Math.min(0.1, (time - lastTime) / 1000) * motion.clip.rate * Number(speed.value);
    if (position >= count && !input("loop").checked) [position, playing] = [count - 1, false];
    position %= count;
    redraw();
  }
  lastTime = time;
  requestAnimationFrame(advance);
}

function togglePlay() {
  playing = !playing;
  if (playing && position >= motion.frames.length - 1) position = 0;
  redraw();
}

/** @param {number} index */
function seek(index) {
  playing = false;
  position = Math.max(0, Math.min(motion.frames.length - 1, Math.floor(index)));
  redraw();
}

/** @param {number} index */
function chooseClip(index) {
  const clip = show.clips[(index + show.clips.length) % show.clips.length];
  if (clip !== motion.clip) motion = decodeClip(show, clip);
  position = 0;
  [...element("clips").children].forEach((button, i) => button.setAttribute("aria-current", String(show.clips[i] === clip)));
  input("scrub").max = String(motion.frames.length - 1);
  Object.assign(element("notice"), { textContent: clip.notice, hidden: clip.notice === "" });
  element("phases").replaceChildren(...clip.spans.map(([phase, share, ticks]) => {
    const text = phaseNames[phase] && `${phaseNames[phase]} ${ticks}`;
    const span = Object.assign(document.createElement("span"), { className: `phase${phase}`, textContent: text, title: text });
    span.style.flexGrow = String(share);
    return span;
  }));
  element("marks").replaceChildren(...clip.marks.map(([frame, label]) => {
    const mark = Object.assign(document.createElement("span"), { title: label, textContent: label === "cancel" ? label : "" });
    mark.style.left = `${(100 * frame) / clip.phases.length}%`;
    return mark;
  }));
  element("contract").textContent = [clip.frameData && `Ticks: ${clip.frameData}`, clip.contract && `Contract: ${clip.contract}`, clip.reaction && `Reaction: ${clip.reaction}`].filter(Boolean).join(" · ");
  redraw();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const onControl = event.target instanceof HTMLElement && event.target.matches("select, :is(button, [type=checkbox]):focus-visible");
  if (event.ctrlKey || event.metaKey || event.altKey || (onControl && (event.key === " " || event.target === speed))) return;
  const stride = event.shiftKey ? 10 : 1, current = show.clips.indexOf(motion.clip);
  const changeSpeed = (/** @type {number} */ by) => (speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by)));
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    " ": togglePlay,
    arrowleft: () => seek(position - stride),
    arrowright: () => seek(position + stride),
    arrowup: () => chooseClip(current - 1),
    arrowdown: () => chooseClip(current + 1),
    home: () => seek(0),
    end: () => seek(Infinity),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
  };
  for (const box of document.querySelectorAll("input")) actions[box.dataset.key ?? ""] = () => box.click();
  const action = event.key === "" ? undefined : actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

document.title = element("title").textContent = show.title;
element("facts").textContent = `${show.model.nodeCount} nodes · ${show.model.triangles.length / 3} triangles`;
show.clips.forEach((clip, index) => {
  const button = document.createElement("button"), detail = document.createElement("small");
  button.title = button.textContent = clip.name;
  detail.textContent = [`${(clip.samples.length / clip.rate).toFixed(2)} s`, clip.control].filter(Boolean).join(" · ");
  button.append(detail);
  button.onclick = () => chooseClip(index);
  element("clips").append(button);
});
input("left").checked = show.facingLeft;
element("play").onclick = togglePlay;
element("back").onclick = () => seek(position - 1);
element("forward").onclick = () => seek(position + 1);
element("scrub").oninput = () => seek(Number(input("scrub").value));
stage.canvas.onpointermove = stage.canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
  pointer = { x: event.offsetX, y: event.offsetY };
  redraw();
};
stage.canvas.onpointerleave = (/** @type {PointerEvent} */ event) => {
  if (event.pointerType !== "touch") pointer = null;
  redraw();
};
document.onchange = window.onresize = redraw;
document.onkeydown = onKey;
playing = motion.frames.length > 2 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
chooseClip(0);
requestAnimationFrame(advance);
