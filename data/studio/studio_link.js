// Talking to charpipe: the mod's state, changes to it one at a time, and news of changes from outside.
"use strict";

const studio = {
  /** @type {State} */ state: /** @type {any} */ (null),
  /** @type {Catalogue} */ catalogue: /** @type {any} */ (null),
  /** How many changes are waiting or being saved. */
  saving: 0,
  /** What the server says that it is doing. */
  stage: "",
  isDragging: false,
  isCutOff: false,
  /** @type {() => Promise<void>} */ onState: async () => {},
  onStatus: () => {},
};

class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }

  /** @param {string} message @param {string} fix @param {string} file */
  static of(message, fix, file = "") {
    return new Refusal([{ code: "", severity: "error", message, hint: fix, file }]);
  }
}

/** @param {string} name @param {object} body
 * @returns {Promise<{ok: boolean, result: any, problems: Problem[], state: State}>} */
async function post(name, body) {
  const wasCutOff = studio.isCutOff;
  try {
    const response = await fetch(`api/${name}${location.search}`, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
    studio.isCutOff = response.status === 403;
    if (!response.ok) throw Refusal.of(await response.text(), "");
    return await response.json();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    studio.isCutOff = true;
    throw Refusal.of("charpipe does not answer", "start charpipe studio again, and open the address that it prints");
  } finally {
    if (studio.isCutOff !== wasCutOff) studio.onStatus();
  }
}

/** For a call that changes nothing.
 * @param {string} name @param {object} body */
async function ask(name, body = {}) {
  const reply = await post(name, body);
  if (!reply.ok) throw new Refusal(reply.problems);
  return reply.result;
}

let toastTimer = 0;

/** @param {Problem[]} problems An error stays until it is dismissed, or something else is done. */
function toast(problems) {
  clearTimeout(toastTimer);
  const close = make("button", { className: "quiet", label: "Dismiss", onclick: () => toast([]) }, "✕");
  byId("toast").replaceChildren(make("div", {}, ...problems.map(problemView)), close);
  byId("toast").hidden = problems.length === 0;
  if (problems.every(({ severity }) => severity !== "error")) toastTimer = setTimeout(() => (byId("toast").hidden = true), 6000);
}

/** @param {string} message @param {string} more */
const tell = (message, more = "") => toast([{ code: "", severity: "good", message, hint: more }]);

/** Anything but a refusal is a bug, and is passed on.
 * @param {unknown} error */
function problemsOf(error) {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();
/** Changes that were asked for before a refusal were made in the belief that it would work. */
let refusals = 0;

/** Saves a change once those before it are saved. `bodyOf` is called only then, so that it sees what they did.
 * @param {string} name @param {(revision: number) => Promise<object> | object} bodyOf
 * @param {(result: any) => void} [onDone] Is called before the screen is refreshed.
 * @returns {Promise<boolean>} */
function save(name, bodyOf, onDone) {
  const refusalsBefore = refusals;
  const run = async () => {
    let isSaved = false;
    try {
      if (refusals !== refusalsBefore) return false;
      const reply = await post(name, await bodyOf(studio.state.revision));
      studio.state = reply.state;
      if (!reply.ok) throw new Refusal(reply.problems);
      isSaved = true;
      toast(studio.state.problems.filter(({ severity }) => severity === "warning").slice(0, 3));
      onDone?.(reply.result);
    } catch (error) {
      refusals++;
      toast([...problemsOf(error), { code: "", severity: "note", message: "Nothing was changed.", hint: "" }]);
    }
    await studio.onState();
    return isSaved;
  };
  studio.saving++;
  studio.onStatus();
  const done = lastChange.then(run).finally(() => {
    studio.saving--;
    studio.onStatus();
  });
  lastChange = done.catch(() => {});
  return done;
}

/** @param {string} label What undo calls it. @param {(settings: Settings) => Change[]} changesTo */
const editRecipe = (label, changesTo) => save("edit", (revision) => ({ revision, label, changes: changesTo(studio.state.settings ?? {}) }));

/** News waits while the user is in the middle of something. Their change is then refused, not laid over the other. */
async function listenForNews() {
  const isFree = () => studio.saving === 0 && !studio.isDragging && !inHand.typed;
  try {
    const { revision, busy } = await ask("pulse");
    studio.stage = busy;
    studio.onStatus();
    if (revision <= studio.state.revision || !isFree()) return;
    const state = await ask("state");
    if (state.revision <= studio.state.revision || !isFree()) return;
    const isOutside = state.outside_changes !== studio.state.outside_changes, hadHistory = studio.state.undo !== "";
    studio.state = state;
    if (isOutside) state.is_built ? tell("A file changed on disk, so the mod was rebuilt.", hadHistory && !state.undo ? "Undo starts afresh from here." : "") : toast([]);
    await studio.onState();
  } catch (error) {
    problemsOf(error);
  } finally {
    setTimeout(listenForNews, studio.isCutOff ? 2000 : 250);
  }
}
