// A setting as a row of a panel: its name, its control, and where its value comes from.
"use strict";

/** @typedef {"own" | "shared" | "file" | "default"} Origin */

const originWords = {
  own: ["this fighter", "Set in this fighter's recipe. Click to take it out."],
  shared: ["shared", "It comes from a style or a move list that fighters share. A change here is this fighter's alone."],
  file: ["move file", "The keyed move brings it. A change here is this fighter's alone."],
  default: ["default", "Nobody has set it, so charpipe chooses."],
};

/** @param {string} id @param {Origin} origin @param {() => void} reset */
function originBadge(id, origin, reset) {
  const [text, title] = originWords[origin];
  return make(origin === "own" ? "button" : "span", { id: `${id}-origin`, className: `origin ${origin}`, title, onclick: origin === "own" ? reset : null }, text);
}

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {string} name
 * @property {string} kind As in the tables of settings, or "slider" or "triple".
 * @property {any} value Null or undefined if it is not set.
 * @property {(value: any) => void} set Null takes it out.
 * @property {(value: any) => void} [tryOut] While a slider is dragged.
 * @property {Origin} [origin]
 * @property {any} [usual] What applies if it is not set.
 * @property {string} [help]
 * @property {number} [low]
 * @property {number} [high]
 * @property {string[]} [choices] For text, these are only offered.
 */

/** @param {Field} field @param {string} id @param {number | undefined} value @param {(value: number | null) => void} set */
function numberBox({ usual, name }, id, value, set) {
  const box = make("input", { id, type: "number", step: "any", label: name, value: value ?? "", placeholder: usual ?? "" });
  box.onchange = () => (box.validity.badInput ? toast(Refusal.of(`${name} takes a number`, "").problems) : set(box.value === "" ? null : box.valueAsNumber));
  return box;
}

/** @param {Field} field @returns {HTMLElement[]} */
function controlsOf(field) {
  const { id, kind, value, usual, set, choices = [] } = field;
  if (kind === "on" || kind === "off") {
    const box = make("input", { id, type: "checkbox", checked: value ?? kind === "off" });
    box.onchange = () => set(box.checked);
    return [box];
  }
  if (kind === "choice") {
    const names = value && !choices.includes(value) ? [value, ...choices] : choices;
    const menu = make("select", { id }, make("option", { value: "" }, usual ?? "auto"), ...names.map((name) => make("option", { value: name }, name)));
    menu.value = value ?? "";
    menu.onchange = () => set(menu.value || null);
    return [menu];
  }
  if (kind === "number" || kind === "integer") return [numberBox(field, id, value, set)];
  if (kind === "slider") {
    const box = numberBox(field, id, value, set);
    const slider = make("input", { id: `${id}-slider`, type: "range", label: field.name, min: field.low, max: field.high, step: 0.01, value: value ?? usual ?? field.low });
    slider.oninput = () => {
      box.value = slider.value;
      field.tryOut?.(slider.valueAsNumber);
    };
    slider.onchange = () => set(slider.valueAsNumber);
    return [slider, box];
  }
  if (kind === "numbers" || kind === "triple") {
    /** @type {HTMLInputElement[]} */
    const boxes = (kind === "triple" ? [0, 1, 2] : [0, 1]).map((i) => numberBox({ ...field, usual: usual?.[i] }, i ? `${id}-${i}` : id, value?.[i], () =>
      set(boxes.every((box) => box.value === "") ? null : boxes.map((box) => Number(box.value || box.placeholder)))));
    return boxes;
  }
  const isList = ["symbols", "choices"].includes(kind);
  const box = make("input", { id, type: "text", spellcheck: false, autocomplete: "off", value: (isList ? value?.join(", ") : value) ?? "", placeholder: usual ?? "" });
  box.onchange = () => set(box.value.trim() === "" ? null : isList ? box.value.split(",").map((word) => word.trim()) : box.value.trim());
  if (choices.length === 0) return [box];
  box.setAttribute("list", `${id}-offers`);
  return [box, make("datalist", { id: `${id}-offers` }, ...choices.map((choice) => make("option", { value: choice })))];
}

/** @param {Field} field */
function fieldRow(field) {
  const { id, name, help = "", origin, set } = field;
  return make("div", { className: origin ? "field" : "field plain" },
    make("label", { htmlFor: id, title: help }, name),
    make("div", { className: "control", title: help }, ...controlsOf(field)),
    origin && originBadge(id, origin, () => set(null)));
}

/** A switch that is put back to its default is taken out of the recipe.
 * @param {string} kind @param {unknown} value */
const unlessDefault = (kind, value) => ((kind === "on" && value === false) || (kind === "off" && value === true) ? null : value);

/** A field for one place in the recipe, which is the fighter's own if it differs from `absent`.
 * @param {string[]} path @param {Omit<Field, "value" | "set"> & {absent?: unknown}} field */
function recipeRow(path, field) {
  const stored = path.reduce((inner, key) => inner?.[key], studio.state.settings) ?? null;
  const value = stored === field.absent ? null : unlessDefault(field.kind, stored);
  return fieldRow({
    origin: value === null ? "default" : "own",
    ...field,
    value,
    set: (wanted) => editRecipe(`change ${field.name.toLowerCase()}`, () => [{ path, value: unlessDefault(field.kind, wanted) ?? field.absent }]),
  });
}
