// The panel of the Moves screen: a move's card, its checks and its settings.
"use strict";

const settingGroups = {
  Attack: ["key", "damage", "hit_type", "hit_move"],
  Timing: ["speed", "pace", "windup", "contact", "recovery"],
  Motion: ["mirror", "in_place", "loop", "exaggerate"],
};
const settingNames = /** @type {Record<string, string>} */ ({ key: "Control", hit_type: "Reaction", windup: "Wind-up", hold: "Hit-stop", ai: "Computer", ai_like: "Computer like" });
const controlOffers = ["Punch", "Kick"].flatMap((button) => ["", "Forward+", "Back+", "Up+", "Down+", "Up-Forward+", "Up-Back+", "Down-Forward+", "Down-Back+", `${button}+`].map((way) => way + button));
const checkMeanings = /** @type {Record<string, string>} */ ({
  ends: "units from the guard at its ends", seam: "units between its two ends", drift: "units of drift in a planted foot", skate: "units of skating", flip: "degrees of turn in one frame",
  fold: "units from an ankle to its hip", floor: "units of height at its lowest point", arms: "units of arm inside the trunk", stretch: "per cent of stretch",
});

/** @param {MovesScreen} desk @param {string} key */
function moveSettingRow(desk, key) {
  const { name } = desk, setting = studio.catalogue.move[key], { given, effective } = studio.state.moves[name], report = desk.view?.report ?? {};
  const origin = studio.state.settings?.moves[name]?.[key] !== undefined ? "own" : key in given ? "shared" : key in effective ? "file" : "default";
  /** @type {Settings} */
  const usual = { key: report.control, damage: "harmless", hit_type: report.attacks?.[0]?.hit, pace: report.pace, speed: 1, exaggerate: 1, priority: report.priority, impulse: report.attacks?.[0]?.impulse };
  /** @type {Record<string, Partial<Field>>} */
  const special = {
    key: { choices: controlOffers },
    hit_move: { choices: [...new Set([...Object.keys(studio.state.moves), "knockdown", "launched", "blown_back", "stagger", "crumple"])] },
    after: { choices: Object.keys(studio.state.moves) },
    speed: { kind: "slider", low: 0.25, high: 3 },
    exaggerate: { kind: "slider" },
  };
  // What a list or a keyed file says can only be overruled, not taken out.
  const isOnlyOurs = origin === "default" || (origin === "own" && !studio.state.moves[name].is_keyed);
  const changeTo = (/** @type {unknown} */ value) => ({ settings: { [key]: isOnlyOurs ? unlessDefault(setting.kind, value) : value } });
  return fieldRow({ ...setting, ...special[key], id: `move-${key}-setting`, name: settingNames[key] ?? capital(spaced(key)), help: (setting.kind === "off" ? "Off: " : "") + setting.help,
    value: effective[key], usual: usual[key], origin, set: (value) => desk.change(() => changeTo(value)), tryOut: (value) => desk.tryOut(changeTo(value)) });
}

/** What only a saved move can tell is dimmed while a change is being tried.
 * @param {MovesScreen} desk @param {Settings} report @returns {Child[]} */
function cardRows({ card, view }, report) {
  const signed = (/** @type {number | null} */ ticks) => (ticks === null ? "" : `, ${ticks > 0 ? "+" : ""}${ticks} ticks`), isTried = view?.card === undefined;
  const line = (/** @type {string} */ name, /** @type {Child} */ text, isOld = isTried) => (text ? [make("dt", {}, name), make("dd", { className: isOld ? "waiting" : "" }, text)] : []);
  const figures = isTried || !card?.active ? report : card, [near, far] = isTried || !card ? [report.near, report.reach] : [card.near, card.far];
  if (report.hits.length === 0) return [hint(`${report.seconds} s long, with no blow.`)];
  return [
    make("div", { className: "figures" }, ...["startup", "active", "recovery"].map((name) => make("div", {}, make("b", { id: `card-${name}` }, String(figures[name] ?? "–")), name))),
    make("dl", {},
      ...line("Connects", far ? `${near} to ${far} units` : report.damage ? "nowhere" : "harmless: give it damage", false),
      ...line("On hit", card?.reaction && card.reaction + signed(card.advantage_on_hit)),
      ...line("On block", card?.blocked && card.reaction_on_block + signed(card.advantage_on_block)),
      ...line("The game's", card?.nearest && `${card.nearest.move}: ${card.nearest.startup}, ${card.nearest.active}, ${card.nearest.recovery}`),
      ...line("Starts", card && !card.starts && make("span", { className: "failed" }, "never: another move takes its keys")))];
}

/** @param {MovesScreen} desk @param {Settings} report @returns {Child[]} */
function checkRows(desk, report) {
  const checks = Object.entries(/** @type {Record<string, Settings>} */ (report.checks ?? {}));
  const words = (/** @type {string} */ name, /** @type {Settings} */ { value, limit }) => `${round(value, 1)} ${checkMeanings[name] ?? ""}; the limit is ${limit}`;
  const goTo = (/** @type {Settings} */ { frame }) => () => desk.seekFrame(frame + desk.sampling.lag);
  return [
    make("div", { id: "checks", className: "chips checks" }, ...checks.filter(([, { ok }]) => ok).map(([name, check]) =>
      make("button", { title: words(name, check), onclick: goTo(check) }, make("b", { className: "ok" }, "✓ "), name))),
    ...checks.filter(([, { ok }]) => !ok).map(([name, check]) => make("button", { className: "verdict", title: "Go to its worst frame", onclick: goTo(check) },
      make("b", { className: "failed" }, "!"), name, make("small", {}, `${words(name, check)}. Worst at ${check.point}.`)))];
}

/** @param {MovesScreen} desk @returns {Child[]} */
function hitRows({ timeline, view, change }) {
  const hits = timeline.hits();
  return hits.map((hit, i) => {
    const limb = make("select", { id: `hit-${i}-limb`, label: "What strikes" },
      make("option", { value: "" }, spaced(view?.report.hits[i]?.limb ?? "auto")), ...studio.catalogue.move.limb.choices.map((name) => make("option", { value: name }, spaced(name))));
    limb.value = hit.limb ?? "";
    limb.onchange = () => change(() => timeline.withHits(hits.map((each) => (each === hit ? { time: hit.time, limb: limb.value || undefined } : each))));
    return make("div", { className: "field" }, make("label", { htmlFor: limb.id }, `Hit at ${round(hit.time, 2)} s`), make("div", { className: "control" }, limb),
      make("button", { id: `hit-${i}-remove`, className: "origin", onclick: () => change(() => timeline.withHits(hits.filter((each) => each !== hit))) }, "remove"));
  });
}

/** The part of the panel that changes while something is dragged.
 * @param {MovesScreen} desk @returns {Child[]} */
function moveMeasures(desk) {
  const report = desk.view?.report;
  return report ? [...cardRows(desk, report), ...checkRows(desk, report)] : desk.faults.map(problemView);
}

/** @param {MovesScreen} desk @returns {Child[]} */
function movePanel(desk) {
  const { name, take, settings } = desk, grouped = Object.values(settingGroups).flat();
  if (!studio.state.moves[name]) return [];
  const isOnlyForCaptures = ["armature", "fps", "mid_frames", "reference_frame", "scale", "clean", "start", "end", "strike", "person", "slow_motion"];
  const others = Object.entries(studio.catalogue.move).filter(([key, { kind }]) => !grouped.includes(key) && key !== "action" &&
    !["path", "mapping", "hits", "events", "effects", "shakes"].includes(kind) && !(take?.is_posable && isOnlyForCaptures.includes(key)));
  const action = take && take.actions.length > 1 && fieldRow({ id: "move-action", name: "Action", kind: "choice", value: settings.action, usual: "choose one", choices: take.actions,
    set: (value) => desk.change(() => ({ settings: { action: value, strike: null, from: null, to: null, hits: null, limb: null } })) });
  return [
    make("h1", { id: "move-name", className: "clip", title: name }, name),
    make("div", { id: "measures" }, ...moveMeasures(desk)),
    ...desk.posing.panel(),
    action && heading("Take"), action,
    ...Object.entries(settingGroups).flatMap(([title, keys]) => [heading(title), ...keys.map((key) => moveSettingRow(desk, key)), ...(title === "Attack" ? hitRows(desk) : [])]),
    make("details", { id: "all-settings", open: desk.opened.has("all-settings") }, make("summary", {}, "All other settings"), ...others.map(([key]) => moveSettingRow(desk, key))),
    make("div", { className: "buttons" }, make("button", { id: "remove-move", className: "danger", onclick: () => save("remove-move", (revision) => ({ revision, name })) }, "Remove this move"))];
}
