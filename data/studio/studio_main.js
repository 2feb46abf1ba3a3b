// The frame around the screens: tabs, status, undo, keys and the clock.
"use strict";

let currentScreen = "start";
/** @type {FighterScreen} */ let fighterScreen;
/** @type {MovesScreen} */ let movesScreen;
/** @type {PlayScreen} */ let playScreen;
/** @type {Record<string, StudioScreen>} */ let screens = {};

function showStatus() {
  const { state, stage, saving, isCutOff } = studio;
  if (!state) return;
  const isBusy = !isCutOff && (saving > 0 || stage !== ""), isBroken = state.folder !== "" && !state.is_built;
  setText("status", isCutOff ? "Not connected" : isBusy ? `${capital(stage || "saving")}…` : !state.folder ? "" : isBroken ? "Does not build" : "Saved");
  byId("status").className = isBusy ? "busy" : isCutOff || isBroken ? "broken" : "";
  const { file } = byId("veil").dataset;
  if (file) setText("veil-text", `${file}\n${capital(stage || "reading the file")}…`);
  const problems = isCutOff ? Refusal.of("charpipe has stopped. Every change until then was saved.", "start charpipe studio again, and open the address that it prints").problems
    : isBroken ? state.problems.filter(({ severity }) => severity === "error") : [];
  const banner = byId("banner"), shown = JSON.stringify(problems);
  if (banner.dataset.shown !== shown) {
    const again = make("button", { id: "build-again", hidden: isCutOff, onclick: () => save("build", () => ({})) }, "Build again");
    banner.replaceChildren(make("div", {}, ...problems.map(problemView)), again);
  }
  banner.dataset.shown = shown;
  banner.hidden = problems.length === 0;
}

/** @param {string} name */
function isOpenable(name) {
  return name === "start" || (name === "fighter" ? studio.state.folder !== "" : studio.state.can_show);
}

async function showState() {
  const { folder, settings, undo, redo } = studio.state, title = settings?.title ?? baseName(folder);
  if (!isOpenable(currentScreen)) currentScreen = folder ? "fighter" : "start";
  for (const name of Object.keys(screens)) {
    byId(name).hidden = name !== currentScreen;
    inputById(`tab-${name}`).disabled = !isOpenable(name);
  }
  markCurrent(byId("tabs"), `tab-${currentScreen}`);
  history.replaceState(null, "", `#${currentScreen}`);
  setText("mod-name", title);
  document.title = title ? `${title} – charpipe studio` : "charpipe studio";
  Object.assign(byId("undo"), { disabled: !undo, title: `Undo ${undo} (Ctrl+Z)` });
  Object.assign(byId("redo"), { disabled: !redo, title: `Redo ${redo} (Ctrl+Shift+Z)` });
  showStatus();
  await screens[currentScreen].refresh();
}

/** @param {string} name */
function openScreen(name) {
  if (!name || !isOpenable(name)) return;
  currentScreen = name;
  showState();
}

/** @param {"undo" | "redo"} way */
function travel(way) {
  let label = "";
  if (studio.state[way] || studio.saving > 0) save(way, (revision) => ((label = studio.state[way]), { revision }), () => tell(`${way === "undo" ? "Undid" : "Redid"}: ${label}`));
}

/** @param {KeyboardEvent} event */
function onStudioKey(event) {
  const target = /** @type {HTMLElement} */ (event.target), key = event.key.toLowerCase(), isCommand = event.ctrlKey || event.metaKey;
  const isTextBox = target.matches("input:not([type=checkbox], [type=range])");
  if (key === "escape") toast([]);
  if (key === "enter" && isTextBox) target.blur();
  if (isCommand && ["z", "y"].includes(key) && !(isTextBox && inHand.typed)) travel(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (event.altKey && /^Digit[1-5]$/.test(event.code)) openScreen(Object.keys(screens)[Number(event.code.slice(5)) - 1]);
  else if (isCommand || event.altKey || isTextBox || (isFocusByKeys && target.matches(key === " " ? "button, input, select, summary" : "select, [type=range]"))) return;
  else if (!screens[currentScreen].press?.(event)) return;
  else if (!isFocusByKeys) target.blur();
  event.preventDefault();
}

/** A control keeps its own keys only for someone who went to it with Tab. After a click, they are the screen's. */
let isFocusByKeys = false;

async function startStudio() {
  try {
    [studio.catalogue, studio.state] = await Promise.all([ask("catalogue"), ask("state")]);
  } catch (error) {
    return toast(problemsOf(error));
  }
  screens = { start: startScreen, fighter: (fighterScreen = new FighterScreen()), moves: (movesScreen = new MovesScreen()), play: (playScreen = new PlayScreen()), ship: new ShipScreen() };
  Object.assign(studio, { onState: showState, onStatus: showStatus });
  for (const name of Object.keys(screens)) byId(`tab-${name}`).onclick = () => openScreen(name);
  byId("undo").onclick = () => travel("undo");
  byId("redo").onclick = () => travel("redo");
  addEventListener("keydown", ({ key }) => (isFocusByKeys = isFocusByKeys || key === "Tab"), true);
  addEventListener("pointerdown", () => (isFocusByKeys = false), true);
  addEventListener("keydown", onStudioKey);
  addEventListener("beforeunload", (event) => studio.saving > 0 && event.preventDefault());
  listenForDrops();
  const wanted = location.hash.slice(1);
  currentScreen = Object.keys(screens).includes(wanted) ? wanted : "fighter";
  let lastTime = performance.now();
  requestAnimationFrame(function animate(time) {
    requestAnimationFrame(animate);
    payRefills();
    if (!byId(currentScreen).hidden) screens[currentScreen].animate?.(clamp((time - lastTime) / 1000, 0, 0.15));
    lastTime = time;
  });
  await showState();
  document.body.dataset.ready = "true";
  listenForNews();
}

startStudio();
