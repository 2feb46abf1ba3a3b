// The start screen, and files that are dropped anywhere.
"use strict";

const sideFile = /\.(bin|mtl|png|jpe?g|tga|bmp|dds|webp|ktx2?|spa|sph|asf|txt|md)$|\.rig\.json$/i;
const takeFile = /\.(bvh|c3d|vmd|vrma|amc|bytes|json|mp4|mov|m4v|mkv|webm|avi|wmv|mpe?g|mts|m2ts|3gp|flv|ogv)$/i;

/** Takes that were dropped before there was a fighter.
 * @type {File[][]} */
let waitingTakes = [];

/** @param {File[]} files The model or take first. @param {string} as */
async function upload(files, as) {
  const { largest_upload: limit } = studio.catalogue;
  byId("veil").hidden = false;
  byId("veil").dataset.file = files[0].name;
  await save("drop", (revision) => {
    const body = new Blob([JSON.stringify({ revision, as, files: files.map(({ name, size }) => ({ name, size })) }), "\n", ...files]);
    if (body.size > limit) throw Refusal.of(`this is over the limit of ${limit / 2 ** 30} GiB for a source`, "reduce or split the file", files[0].name);
    return body;
  }, ({ kind, name }) => {
    if (kind === "move") movesScreen.choose(name);
    if (kind !== "move") fighterScreen.turnTo(kind === "fighter" ? "Bones" : "Gear");
    const made = kind === "fighter" ? "the fighter's model" : `the ${kind === "armor" ? "armour" : kind} ${name}`;
    if (byId("toast").hidden && studio.state.undo) tell(`${files[0].name} is now ${made}.`, "If that is not what you meant, undo it and use a box of the Start screen.");
    currentScreen = kind === "move" ? "moves" : "fighter";
  });
  delete byId("veil").dataset.file;
  byId("veil").hidden = true;
}

/** Of several files, the largest model goes first and the takes last.
 * @param {File[]} files @param {string} as */
async function takeFiles(files, as) {
  if (files.length === 0) return;
  toast([]);
  const sides = files.filter(({ name }) => sideFile.test(name)), mains = files.filter((file) => !sides.includes(file));
  if (mains.length === 0) return toast(Refusal.of("this is no model, take or prop", "drop it together with the model that it belongs to", files[0].name).problems);
  mains.sort((a, b) => Number(takeFile.test(a.name)) - Number(takeFile.test(b.name)) || b.size - a.size);
  for (const main of mains) {
    if (!studio.state.is_built && (as === "move" || takeFile.test(main.name))) waitingTakes.push([main, ...sides]);
    else await upload([main, ...sides], mains.length > 1 && as === "fighter" ? "auto" : as);
  }
  while (studio.state.is_built && waitingTakes.length > 0) await upload(/** @type {File[]} */ (waitingTakes.shift()), "move");
  if (waitingTakes.length > 0 && byId("toast").hidden) tell("A move needs a fighter.", `Drop a model, and ${waitingTakes.map(([take]) => take.name).join(" and ")} will be added to it.`);
}

/** @param {string} as */
function pickFiles(as) {
  inputById("picker").dataset.as = as;
  inputById("picker").click();
}

/** @type {StudioScreen} */
const startScreen = {
  refresh() {
    const { folder, settings, moves, gear } = studio.state;
    const count = (/** @type {object} */ things, /** @type {string} */ one, /** @type {string} */ many) => `${Object.keys(things).length} ${Object.keys(things).length === 1 ? one : many}`;
    setText("start-title", folder ? "Add to this mod" : "Drop something to begin");
    setText("start-lead", folder ? "A take or a prop is added to the fighter, and a model takes their place. Undo takes any of it back."
      : `The new mod will be a folder in ${studio.catalogue.working_folder}, with a copy of what you drop.`);
    refill(byId("start-mod"), () => [folder && make("section", { className: "box" },
      heading("The open mod"),
      make("div", {}, make("b", {}, settings?.title ?? baseName(folder)), ` has ${count(moves, "move", "moves")} and ${count(gear, "item of gear", "items of gear")}.`),
      hint(`${folder}. Every change is saved to its recipe, so charpipe build gives the same mod.`),
      make("button", { id: "close-mod", onclick: () => save("close", () => ({})) }, "Start another mod"))]);
  },
};

function listenForDrops() {
  const zoneAt = (/** @type {Event} */ event) => (event.target instanceof Element ? /** @type {HTMLElement | null} */ (event.target.closest(".zone")) : null);
  const showTarget = (/** @type {HTMLElement | null} */ zone, /** @type {boolean} */ isOver) => {
    for (const each of document.querySelectorAll(".zone")) each.classList.toggle("over", each === zone);
    if (byId("veil").dataset.file) return;
    byId("veil").hidden = !isOver || currentScreen === "start";
    setText("veil-text", "Drop a model, a take or a prop");
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(zoneAt(event), true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || showTarget(null, false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    showTarget(null, false);
    const folder = [...(event.dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
    if (folder) return toast(Refusal.of("this is a folder", "drop the files in it, or a ZIP of it; to edit a mod, start charpipe studio with its folder", folder.name).problems);
    takeFiles([...(event.dataTransfer?.files ?? [])], zoneAt(event)?.dataset.as ?? "auto");
  });
  for (const as of ["fighter", "move", "weapon"]) byId(`zone-${as}`).onclick = () => pickFiles(as);
  const picker = inputById("picker");
  picker.onchange = () => {
    takeFiles([...(picker.files ?? [])], picker.dataset.as ?? "auto");
    picker.value = "";
    delete picker.dataset.as;
  };
}
