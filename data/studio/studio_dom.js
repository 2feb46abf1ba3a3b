// Making and replacing elements. Users' text only ever becomes a text node or an attribute's value.
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));
/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
/** @param {number} value @param {number} decimals */
const round = (value, decimals) => Number(value.toFixed(decimals));
/** @param {string} name */
const spaced = (name) => name.replace(/_/g, " ");
/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} path */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** `current` and `label` are the ARIA attributes; anything else is a property.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Record<string, any>} properties @param {Child[]} children */
function make(tag, { current, label, style, ...properties } = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  Object.assign(element.style, style);
  if (current !== undefined) element.setAttribute("aria-current", String(current));
  if (label !== undefined) element.setAttribute("aria-label", label);
  element.append(...present(children));
  return element;
}

/** @param {string} text */
const heading = (text) => make("h3", {}, text);
/** @param {string} text */
const hint = (text) => make("p", { className: "hint" }, text);

/** @param {HTMLElement} group @param {string} id */
function markCurrent(group, id) {
  for (const button of group.children) button.setAttribute("aria-current", String(button.id === id));
}

/** @param {string} id @param {string} text */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** What the commands do with a flag is done otherwise here.
 * @param {Problem} problem */
function fixInTheStudio({ code, hint: fix }) {
  if (code === "install.no-game") return "start charpipe studio with --game and the game's folder, or download the ZIP";
  return fix.includes("--mapping mapping.json") && currentScreen === "fighter" ? "click the model's bones and give them their roles, or drop another model" : fix;
}

/** @param {Problem} problem */
function problemView(problem) {
  const { severity, message, file, line, location } = problem, fix = fixInTheStudio(problem);
  const place = [file && baseName(file) + (line ? `:${line}` : ""), location].filter(Boolean).join(" ");
  return make("div", { className: `problem ${severity}`, title: file ?? "" }, place && make("b", {}, `${place}: `), place ? message : capital(message), fix && make("small", {}, capital(fix)));
}

/** What the user is pressing or typing in. It is not replaced under their hands. */
const inHand = /** @type {{pressed: Node | null, typed: Node | null}} */ ({ pressed: null, typed: null });
/** @type {Map<HTMLElement, () => Child[]>} */
const owedRefills = new Map();

/** Replaces a container's children, and keeps the focus.
 * @param {HTMLElement} container @param {() => Child[]} children */
function refill(container, children) {
  if (container.contains(inHand.pressed) || container.contains(inHand.typed)) return void owedRefills.set(container, children);
  owedRefills.delete(container);
  const focused = container.contains(document.activeElement) ? document.activeElement?.id : "";
  container.replaceChildren(...present(children()));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function payRefills() {
  for (const [container, children] of [...owedRefills]) refill(container, children);
}

addEventListener("pointerdown", (event) => (inHand.pressed = event.target instanceof HTMLSelectElement ? null : /** @type {Node} */ (event.target)), true);
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (inHand.pressed = null), true);
addEventListener("input", (event) => (inHand.typed = /** @type {Node} */ (event.target)), true);
for (const name of ["change", "focusout"]) addEventListener(name, () => (inHand.typed = null), true);

/** Follows a press until it is let go. `end` is told whether it was a drag or a click; Escape calls `cancel` instead.
 * @param {PointerEvent} start @param {{move: (event: PointerEvent) => void, end?: (hasMoved: boolean) => void, cancel?: () => void}} calls */
function follow(start, { move, end, cancel }) {
  const listening = new AbortController(), options = { signal: listening.signal };
  let hasMoved = false;
  const finish = (/** @type {boolean} */ isDone) => {
    listening.abort();
    studio.isDragging = false;
    isDone ? end?.(hasMoved) : cancel?.();
  };
  studio.isDragging = true;
  addEventListener("pointermove", (event) => {
    hasMoved = hasMoved || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 3;
    if (hasMoved) move(event);
  }, options);
  addEventListener("pointerup", () => finish(true), options);
  addEventListener("pointercancel", () => finish(false), options);
  addEventListener("keydown", (event) => event.key === "Escape" && finish(false), options);
}

/** @param {HTMLElement} element @param {MouseEvent} event @returns {[number, number]} */
function placeIn(element, event) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** Clears a canvas at the size that it is shown.
 * @param {HTMLCanvasElement} canvas */
function freshPen(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} place @param {number} radius @param {string} color @param {string} rim */
function drawDot(pen, [x, y], radius, color, rim = "#14110f") {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: color, strokeStyle: rim, lineWidth: 1.5 });
  pen.fill();
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} place @param {string} text */
function drawTag(pen, [x, y], text) {
  Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "left", fillStyle: "#14110fe0" });
  const width = pen.measureText(text).width + 12, left = clamp(x + 14, 0, pen.canvas.clientWidth - width);
  pen.fillRect(left, y - 28, width, 21);
  pen.fillStyle = "#f3ead7";
  pen.fillText(text, left + 6, y - 13);
}

/** Left is amber and right is blue, as on the stage.
 * @param {string} part */
const sideColor = (part) => (part.startsWith("left") ? "#f0b430" : part.startsWith("right") ? "#4fa3e0" : "#c77fd8");
