// The page's controls. Users' text only ever goes into textContent.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ (element(id));
/** @param {string} id */
const isOn = (id) => input(id).checked;

/** @type {Show} */
const show = JSON.parse(element("data").textContent ?? "");
const stages = ["stage", "other-stage"].map((id) => new Stage(/** @type {HTMLCanvasElement} */ (element(id)), show));

/** The chosen move, and the one beside it if there is one.
 * @type {Motion[]} */
let motions = [];
let clock = new PreviewClock([show.clips[0]], false);
let playing = false, lastTime = 0;
/** Whether the focus was last moved by Tab. Only then does a control keep Space and the arrows for itself. */
let tabbed = false;
/** @type {{stage: Stage, x: number, y: number} | null} */
let pointer = null;

/** @param {Clip} clip @param {number} index */
function frameInWords(clip, index) {
  const phase = clip.phases[index] === betweenPhase ? `${phaseNames[activePhase]}, ${phaseNames[betweenPhase]}` : phaseNames[clip.phases[index]];
  return [clip.captions?.[index], phase, `sample ${clip.samples[index]}`, `frame ${index + 1} of ${clip.samples.length}`, `${(index / clip.rate).toFixed(2)} s`]
    .filter(Boolean).join(" · ");
}

/** @param {Stage} stage @param {Float32Array} frame @param {number} node @param {{x: number, y: number}} at */
function showTooltip(stage, frame, node, at) {
  const tooltip = element("tooltip"), room = element("stages").getBoundingClientRect(), box = stage.canvas.getBoundingClientRect();
  const x = stage.facing * frame[2 * node], y = frame[2 * node + 1], name = show.model.pointNames[node];
  const side = name.endsWith("_1") ? " (left)" : name.endsWith("_2") ? " (right)" : "";
  tooltip.textContent = `${name}${side}\nx ${x.toFixed(1)}, y ${y.toFixed(1)} units\n${(y * show.metresPerUnit).toFixed(2)} m above the floor`;
  tooltip.hidden = false;
  tooltip.style.left = `${Math.max(0, Math.min(box.left - room.left + at.x + 14, room.width - tooltip.offsetWidth))}px`;
  tooltip.style.top = `${Math.max(0, box.top - room.top + at.y - tooltip.offsetHeight - 8)}px`;
}

function redraw() {
  const layers = Object.fromEntries([...element("layers").querySelectorAll("input")].map((box) => [box.id, box.checked]));
  const largest = Math.min(...motions.map((motion, i) => stages[i].cameraFor(motion, motion.frames[0]).scale));
  element("tooltip").hidden = true;
  motions.forEach((motion, i) => {
    const stage = stages[i], index = clock.frameOf(i), frame = motion.frames[index];
    // Two moves share a scale and a floor, so that their sizes compare.
    stage.camera = stage.cameraFor(motion, frame, largest, Math.max(...motions.map(({ bounds }) => bounds.top)));
    stage.facing = layers.left ? -1 : 1;
    stage.aim(stage.camera);
    const hovered = pointer?.stage === stage ? stage.pointAt(frame, pointer.x, pointer.y) : -1;
    stage.draw(motion, index, layers, hovered);
    if (pointer && hovered >= 0) showTooltip(stage, frame, hovered, pointer);
    element(i === 0 ? "readout" : "other-readout").textContent = frameInWords(motion.clip, index);
  });
  input("scrub").value = String(Math.floor(clock.position));
  element("play").textContent = playing ? "Pause" : "Play";
  element("slowed").hidden = !(playing && isOn("slow") && clock.isNearBlow());
}

/** @param {number} time */
function advance(time) {
  if (playing) {
    const seconds = Math.min(0.1, (time - lastTime) / 1000) * Number(menu("speed").value);
    playing = clock.advance(seconds, { loop: isOn("loop"), slow: isOn("slow") });
    redraw();
  }
  lastTime = time;
  requestAnimationFrame(advance);
}

function togglePlay() {
  playing = !playing;
  if (playing && clock.position >= clock.count - 1) clock.seek(0);
  redraw();
}

/** @param {number} position */
function seek(position) {
  playing = false;
  clock.seek(position);
  redraw();
}

const chosenIndex = () => show.clips.indexOf(motions[0].clip);

/** Starts a move from its beginning, with the one that the menu puts beside it.
 * @param {number} index Wraps around. */
function chooseClip(index) {
  const chosen = (index + show.clips.length) % show.clips.length, other = menu("beside").selectedIndex - 1;
  const clips = (other < 0 ? [chosen] : [chosen, other]).map((i) => show.clips[i]);
  motions = clips.map((clip) => motions.find((motion) => motion.clip === clip) ?? decodeClip(show, clip));
  clock = new PreviewClock(clips, isOn("line-up"));
  document.body.classList.toggle("two", clips.length > 1);
  menu("beside").options[0].text = other < 0 ? "Compare…" : "One move";
  element("name").textContent = clips[0].name;
  element("other-name").textContent = clips[1]?.name ?? "";
  input("scrub").max = String(clock.count - 1);
  element("phases").replaceChildren(...clips.map((_, track) => timelineBar(clock, track)));
  element("contract").replaceChildren(...clips.filter(timingInWords).map((clip) => spanOf("", (clips.length > 1 ? `${clip.name} · ` : "") + timingInWords(clip))));
  element("notice").textContent = [...new Set(clips.map((clip) => clip.notice))].filter(Boolean).join("; ");
  const list = element("clips");
  [...list.children].forEach((button, i) => button.setAttribute("aria-current", String(i === chosen)));
  list.children[chosen].scrollIntoView({ block: "nearest", inline: "nearest" });
  hideCrowdedWords(element("timeline"));
  redraw();
}

/** Keeps the chosen move on the right, for Up and Down to bring others beside it; or goes back to one move. */
function toggleBeside() {
  menu("beside").selectedIndex = motions.length > 1 ? 0 : chosenIndex() + 1;
  chooseClip(chosenIndex());
}

/** @param {number} by */
function changeSpeed(by) {
  const speed = menu("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Tab") tabbed = true;
  const focused = event.target instanceof HTMLElement ? event.target : document.body;
  const ownKeys = focused.matches("select") ? [" ", "ArrowUp", "ArrowDown", "Home", "End"] : focused.matches("button, [type=checkbox]") ? [" "] : [];
  if (event.ctrlKey || event.metaKey || event.altKey || (tabbed && ownKeys.includes(event.key))) return;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    " ": () => event.repeat || togglePlay(),
    arrowleft: () => seek(clock.position - stride),
    arrowright: () => seek(clock.position + stride),
    arrowup: () => chooseClip(chosenIndex() - 1),
    arrowdown: () => chooseClip(chosenIndex() + 1),
    home: () => seek(0),
    end: () => seek(Infinity),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    b: show.clips.length > 1 ? toggleBeside : undefined,
  };
  for (const box of document.querySelectorAll("input")) if (box.dataset.key) actions[box.dataset.key] = () => box.click();
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // Firefox would still work the clicked control with this key.
  if (!tabbed) focused.blur();
  action();
}

document.title = element("title").textContent = show.title;
element("facts").textContent = `${show.model.nodeCount} nodes · ${show.model.triangles.length / 3} triangles`;
show.clips.forEach((clip, index) => {
  const button = document.createElement("button"), detail = document.createElement("small");
  button.title = clip.name;
  // A long id wraps at its underscores.
  for (const word of clip.name.match(/[^_]*_?/g) ?? []) button.append(word, document.createElement("wbr"));
  detail.textContent = [`${(clip.samples.length / clip.rate).toFixed(2)} s`, clip.control].filter(Boolean).join(" · ");
  button.append(detail);
  button.onclick = () => chooseClip(index);
  element("clips").append(button);
  menu("beside").add(new Option(clip.name));
});
element("compare").hidden = show.clips.length < 2;
input("left").checked = show.facingLeft;
element("play").onclick = togglePlay;
element("back").onclick = () => seek(clock.position - 1);
element("forward").onclick = () => seek(clock.position + 1);
element("scrub").oninput = () => seek(Number(input("scrub").value));
element("beside").onchange = element("line-up").onchange = () => chooseClip(chosenIndex());
for (const stage of stages) {
  stage.canvas.onpointermove = stage.canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
    pointer = { stage, x: event.offsetX, y: event.offsetY };
    redraw();
  };
  stage.canvas.onpointerleave = (/** @type {PointerEvent} */ event) => {
    if (event.pointerType !== "touch") pointer = null;
    redraw();
  };
}
document.onpointerdown = () => void (tabbed = false);
document.onchange = redraw;
document.onkeydown = onKey;
playing = clock.count > 2 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
chooseClip(0);
new ResizeObserver(() => {
  hideCrowdedWords(element("timeline"));
  redraw();
}).observe(element("stages"));
requestAnimationFrame(advance);
