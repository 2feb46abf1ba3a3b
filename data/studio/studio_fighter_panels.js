// The panels of the Fighter screen. Each edits the recipe's character or gear.
"use strict";

const characterOf = () => /** @type {Settings} */ (studio.state.settings?.character ?? {});
/** @param {string} color */
const swatch = (color) => make("i", { className: "swatch", style: { background: color } });

/** Later patterns win, so one that is set goes last.
 * @param {string} table @param {string} pattern @param {unknown} value @returns {Change[]} */
const patternChanges = (table, pattern, value) => [{ path: ["character", table, pattern] }, { path: ["character", table, pattern], value }];

/** @param {string} role @param {string} bone */
function giveRole(role, bone) {
  return editRecipe(`make ${bone} the ${spaced(role)}`, ({ character }) => [
    ...Object.keys(character.mapping).filter((other) => character.mapping[other] === bone).map((other) => ({ path: ["character", "mapping", other] })),
    { path: ["character", "mapping", role], value: bone }]);
}

/** A joint that is given for one side alone is mirrored to the other.
 * @param {ModelView} model @param {string} role @param {Triple} place @param {boolean} isMirrored */
function placeJoint(model, role, place, isMirrored) {
  const twin = role.replace(/^(left|right)/, (side) => (side === "left" ? "right" : "left"));
  return editRecipe(`move the ${spaced(role)}`, () => [
    { path: ["character", "joints", twin], value: isMirrored ? null : model.auto_rig?.joints[twin] },
    { path: ["character", "joints", role], value: place }]);
}

/** @param {ModelPane} pane @param {ModelView} model @returns {Child[]} */
function chosenBoneRows(pane, model) {
  const bone = model.bones[pane.marks.bone], role = pane.roleOf(pane.marks.bone);
  if (model.auto_rig) {
    return [
      hint(`This mesh was rigged from its shape, with a confidence of ${model.auto_rig.confidence}. Drag any joint that is off, from the front and from the side.`),
      fieldRow({ id: "mirror-joints", name: "Mirror", kind: "on", value: fighterScreen.mirrorsJoints, help: "A joint that is dragged moves its twin too", set: (on) => (fighterScreen.mirrorsJoints = on) })];
  }
  if (!bone) return [hint("Click a bone on the model to give it a role, or to make it swing.")];
  const swings = model.springs.some((spring) => spring.bone === bone.name);
  return [make("div", { className: "group" },
    make("div", { className: "row" }, make("b", { id: "bone-name", className: "clip", title: bone.id }, bone.name)),
    fieldRow({ id: "bone-role", name: "Role", kind: "choice", value: role, usual: role ? "choose for me" : "none", choices: Object.keys(model.roles),
      set: (wanted) => (wanted ? giveRole(wanted, bone.id) : editRecipe(`reset the ${spaced(role)}`, () => [{ path: ["character", "mapping", role] }])) }),
    !role && fieldRow({ id: "bone-swings", name: "Swings", kind: "on", value: swings, set: (on) => editRecipe(`change the spring of ${bone.name}`, () => patternChanges("springs", bone.name, on)) }))];
}

/** @param {ModelPane} pane @param {ModelView} model @returns {Child[]} */
function bonesPanel(pane, model) {
  const table = model.auto_rig ? "joints" : "mapping", own = characterOf()[table] ?? {};
  const guesses = Object.entries(model.roles).filter(([, { bone }]) => bone >= 0);
  const accept = () => editRecipe("accept the roles", () => guesses.map(([role, { bone }]) => ({ path: ["character", "mapping", role], value: model.bones[bone].id })));
  return [
    ...chosenBoneRows(pane, model),
    !studio.state.is_built && !model.auto_rig && guesses.length > 0 && make("div", { className: "buttons" }, make("button", { id: "accept-roles", onclick: accept }, "Use the roles below")),
    heading(model.auto_rig ? "Joints" : "Roles"),
    ...Object.entries(model.roles).filter(([role]) => !model.auto_rig || role in model.auto_rig.joints).map(([role, { bone, reason }]) =>
      make("div", { className: "row", current: bone >= 0 && bone === pane.marks.bone, title: reason },
        swatch(sideColor(role)), make("span", { className: "role" }, spaced(role)),
        make("button", { id: `role-${role}`, className: "quiet clip", disabled: bone < 0, onclick: () => fighterScreen.mark({ bone, mesh: -1 }) }, model.bones[bone]?.name ?? "none"),
        originBadge(`role-${role}`, role in own ? "own" : "default", () => editRecipe(`reset the ${spaced(role)}`, () => [{ path: ["character", table, role] }])))),
    recipeRow(["character", "auto_rig"], { id: "auto-rig", name: "Auto-rig", kind: "on", help: "Ignores the model's own skeleton" })];
}

/** @param {ModelPane} pane @param {ModelView} model @param {MeshRow} mesh @param {number} index */
function partRow(pane, model, mesh, index) {
  const isUnique = (/** @type {string} */ name) => name !== "" && model.meshes.filter((other) => other.name === name || other.material === name).length === 1;
  const pattern = [mesh.name, mesh.material].find(isUnique) ?? (mesh.name || mesh.material), character = characterOf();
  const without = (/** @type {string[]} */ list) => list.filter((each) => each !== pattern);
  const shown = make("input", { id: `part-${index}`, type: "checkbox", checked: !mesh.skipped, label: `Show ${pattern}` });
  shown.onchange = () => editRecipe(`${shown.checked ? "show" : "hide"} ${pattern}`, ({ character: { exclude, include } }) => [
    { path: ["character", "exclude"], value: [...without(exclude), ...(shown.checked ? [] : [pattern])] },
    { path: ["character", "include"], value: [...without(include), ...(shown.checked && !exclude.includes(pattern) ? [pattern] : [])] }]);
  const kind = make("select", { id: `part-${index}-class`, label: `Class of ${pattern}` }, ...Object.keys(classColors).map((name) => make("option", {}, name)));
  kind.value = mesh.class;
  kind.onchange = () => editRecipe(`make ${pattern} ${kind.value}`, () => patternChanges("surfaces", pattern, kind.value));
  const isOwn = [...Object.keys(character.surfaces), ...character.exclude, ...character.include].includes(pattern);
  const reset = () => editRecipe(`reset ${pattern}`, ({ character: { exclude, include } }) =>
    [{ path: ["character", "surfaces", pattern] }, { path: ["character", "exclude"], value: without(exclude) }, { path: ["character", "include"], value: without(include) }]);
  const title = `${mesh.name}, ${mesh.material || "no material"}, ${mesh.vertices} vertices${mesh.skipped && `. Left out: ${mesh.skipped}`}`;
  return make("div", { className: mesh.skipped ? "row off" : "row", current: index === pane.marks.mesh, title }, shown,
    make("button", { className: "quiet clip", onclick: () => fighterScreen.mark({ mesh: index === pane.marks.mesh ? -1 : index, bone: -1 }) }, pattern || "no name"),
    kind, originBadge(`part-${index}`, isOwn ? "own" : "default", reset));
}

/** @param {ModelPane} pane @param {ModelView} model @returns {Child[]} */
function partsPanel(pane, model) {
  const kinds = Object.keys(classColors).filter((kind) => model.meshes.some((mesh) => mesh.class === kind && !mesh.skipped));
  return [
    hint("Click a class to see it alone: whatever else still shows is in the wrong one."),
    make("div", { className: "chips" }, ...kinds.map((kind) => make("button", { id: `only-${kind}`, current: pane.marks.only === kind, onclick: () => fighterScreen.mark({ only: pane.marks.only === kind ? "" : kind }) },
      swatch(`rgb(${classColors[kind]})`), kind))),
    heading("Parts"),
    ...model.meshes.map((mesh, index) => partRow(pane, model, mesh, index))];
}

/** @param {ClothRow[] | null} cloth @returns {Child[]} */
function clothRows(cloth) {
  const names = /** @type {Record<string, string>} */ ({ shake: "Shake", leg: "Leg", floor: "Floor" });
  const meanings = /** @type {Record<string, string>} */ ({ limited: " No tuning helps: the game's springs collide with nothing.", mistuned: " Stiffen it, or lower its damping." });
  if (!cloth) return [hint("Playing every move…")];
  return cloth.map(({ name, verdict, value, limit, what, clip, bone, hint: fix }) => make("div", { id: `cloth-${name}`, className: "verdict", title: verdict === "ok" ? "" : capital(fix) },
    make("b", { className: verdict }, verdict === "ok" ? "✓" : "!"), names[name] ?? name,
    make("small", {}, `${value} ${what}; the limit is ${limit}.`, verdict !== "ok" && ` Worst in ${clip.replace("builtin:", "")}${bone ? `, at ${bone}` : ""}.${meanings[verdict]}`)));
}

/** Bones whose names differ only in numbers and sides are tuned together.
 * @param {ModelView} model @param {ClothRow[] | null} cloth @returns {Child[]} */
function springsPanel(model, cloth) {
  const own = characterOf().springs, stilled = model.bones.filter(({ name }) => own[name] === false).map(({ name }) => name);
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const bone of [...model.springs.map((spring) => spring.bone), ...stilled]) {
    const stem = bone.replace(/[._ ][LR]\b|(?<=_)[LR]_|\d+/g, "").replace(/[._ ]+$/, "") || bone;
    groups.set(stem, [...(groups.get(stem) ?? []), bone]);
  }
  const rows = [...groups].sort().map(([stem, bones], index) => {
    const springs = model.springs.filter(({ bone }) => bones.includes(bone)), id = `spring-${index}`;
    const change = (/** @type {(old: any) => unknown} */ valueOf) => editRecipe(`change the springs of ${stem}`, ({ character }) => bones.flatMap((bone) => patternChanges("springs", bone, valueOf(character.springs[bone]))));
    const slider = (/** @type {"stiffness" | "damping"} */ key, /** @type {string} */ help) => fieldRow({
      id: `${id}-${key}`, name: capital(key), kind: "slider", low: 0, high: 1, help, value: round(springs.reduce((sum, spring) => sum + spring[key], 0) / springs.length, 2),
      origin: bones.some((bone) => own[bone]?.[key] !== undefined) ? "own" : "default",
      set: (value) => change((old) => {
        const constants = Object.entries({ ...old, [key]: value }).filter(([, each]) => each !== null);
        return old === false ? old : constants.length > 0 ? Object.fromEntries(constants) : null;
      }),
    });
    const swings = make("input", { id, type: "checkbox", checked: springs.length > 0, label: `${stem} swings`, onchange: () => change(() => (springs.length > 0 ? false : true)) });
    return make("div", { className: "group" },
      make("div", { className: "row", title: bones.join(", ") }, swings, make("b", { className: "clip" }, stem), make("small", { className: "push" }, bones.length === 1 ? "1 bone" : `${bones.length} bones`)),
      springs.length > 0 && slider("stiffness", "How hard it is pulled back to its place"), springs.length > 0 && slider("damping", "The share of its speed that it keeps"));
  });
  return [
    ...(rows.length > 0 ? rows : [hint("Nothing swings on this fighter. Grow bones for a skirt, a cape or long hair, or click a bone and make it swing.")]),
    recipeRow(["character", "grow_cloth"], { id: "grow-cloth", name: "Grow cloth", kind: "on", help: "Gives spring bones to a skirt, coat, cape or long hair that has none" }),
    ...(model.springs.length > 0 ? [heading("Cloth checks"), make("div", { id: "cloth" }, ...clothRows(cloth))] : [])];
}

/** @returns {Child[]} */
function bodyPanel() {
  const { report, settings } = studio.state, lists = /** @type {string[]} */ (settings?.move_lists ?? []), isStyle = (/** @type {string} */ list) => list.startsWith("builtin:");
  const style = lists.find(isStyle)?.replace("builtin:", ""), proportions = characterOf().proportions ?? 0;
  return [
    heading("Build"),
    fieldRow({ id: "proportions", name: "Proportions", kind: "slider", low: 0, high: 1, help: "From 0, the model's own build, to 1, the game's", usual: report?.proportions,
      value: proportions === "auto" ? null : proportions, origin: proportions === "auto" ? "default" : "own",
      set: (value) => editRecipe("change proportions", () => [{ path: ["character", "proportions"], value: value ?? "auto" }]) }),
    recipeRow(["character", "stature"], { id: "stature", name: "Stature", kind: "slider", low: 0.5, high: 1.5, usual: 1, absent: 1, help: "Times the standard. Reach and hit shapes do not change" }),
    recipeRow(["character", "leg_room"], { id: "leg-room", name: "Leg room", kind: "off", help: "Lengthens legs that are too short for the game's guard" }),
    recipeRow(["character", "fingers"], { id: "fingers", name: "Close hands", kind: "off" }),
    recipeRow(["character", "twist"], { id: "twist", name: "Roll hands", kind: "off" }),
    recipeRow(["character", "max_vertices"], { id: "max-vertices", name: "Vertices", kind: "integer", usual: report?.vertices, help: "At most this many, up to 3,500" }),
    heading("Fighting"),
    fieldRow({ id: "style", name: "Style", kind: "choice", value: style, usual: "the game's", choices: studio.catalogue.styles, origin: style ? "own" : "default", help: "A whole set of moves",
      set: (name) => editRecipe("change the style", ({ move_lists: old }) => [{ path: ["move_lists"], value: [...(name ? [`builtin:${name}`] : []), ...old.filter((/** @type {string} */ list) => !isStyle(list))] }]) }),
    recipeRow(["voice"], { id: "voice", name: "Voice", kind: "choice", usual: "Male", absent: "Male", choices: ["MaleLow", "Female"] }),
    heading(`Verdict: ${report?.verdict ?? "none yet"}`),
    ...(report?.reasons ?? []).map((/** @type {string} */ message) => problemView({ code: "", severity: "warning", message, hint: "" })),
    report?.verdict === "good" && hint("Nothing in the model or the fighter's body drew a warning.")];
}

/** A style's own weapon becomes the fighter's once it is changed.
 * @param {string} id @param {string} key @param {unknown} value */
function changeGear(id, key, value) {
  return editRecipe(`change ${key} of ${id}`, ({ gear }) => [
    ...(gear?.[id] || !studio.state.gear[id].source.startsWith("builtin:") ? [] : [{ path: ["gear", id], value: studio.state.gear[id] }]),
    { path: ["gear", id, key], value }]);
}

/** @returns {Child[]} */
function gearPanel() {
  const { gear, settings, report } = studio.state;
  const items = Object.entries(gear).map(([id, item]) => {
    const own = settings?.gear?.[id], made = report?.gear?.find((/** @type {Settings} */ row) => row.id === id), weapon = made?.weapon;
    /** @type {Settings} */
    const usual = { family: weapon?.family, hold: weapon?.hold, grip: weapon && round(-weapon.butt / (weapon.tip - weapon.butt), 2), size: 1 };
    const rows = [...(item.kind === "weapon" ? ["family", "hold", "grip"] : []), "size", "flip", "worn", "shop", "title"].map((key) => {
      const setting = studio.catalogue.gear[key];
      return fieldRow({ ...setting, id: `gear-${id}-${key}`, name: key === "shop" ? "In the shop" : capital(key), kind: setting.kind === "number" ? "slider" : setting.kind, help: setting.kind === "off" ? "" : setting.help,
        value: item[key], usual: usual[key], origin: own?.[key] !== undefined ? "own" : !own && key in item ? "shared" : "default", set: (value) => changeGear(id, key, unlessDefault(setting.kind, value)) });
    });
    return make("div", { className: "group" },
      make("div", { className: "row" }, make("b", { className: "clip" }, id), make("small", {}, item.kind + (made?.metres ? `, ${made.metres} m` : "")),
        own && make("button", { id: `gear-${id}-remove`, className: "danger push", onclick: () => editRecipe(`remove ${id}`, () => [{ path: ["gear", id] }]) }, "Remove")),
      ...(made?.doubts ?? []).map((/** @type {string} */ message) => problemView({ code: "", severity: "warning", message, hint: "" })), ...rows);
  });
  return [
    ...(items.length > 0 ? items : [hint("This fighter has no gear. Drop a prop anywhere, or choose one.")]),
    make("div", { className: "buttons" }, ...[["weapon", "Add weapon"], ["helm", "Add helm"], ["armor", "Add armour"]].map(([kind, text]) => make("button", { onclick: () => pickFiles(kind) }, text)))];
}
