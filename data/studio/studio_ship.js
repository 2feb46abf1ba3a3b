// The last screen: what players see of the mod, its checks, and installing or packaging it.
"use strict";

class ShipScreen {
  constructor() {
    byId("install").onclick = () => this.deliver("install", ({ folder }) => [`Installed in ${folder}.`, "In the game, choose Mods, then Apply & Restart."]);
    byId("package").onclick = () => this.deliver("package", ({ name, zip }) => {
      const href = URL.createObjectURL(new Blob([bytesOf(zip)], { type: "application/zip" }));
      make("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return [`${name} is with your downloads.`, "Players add it with Mods > Install ZIP."];
    });
  }

  /** @param {boolean} isReady */
  allow(isReady) {
    inputById("install").disabled = inputById("package").disabled = !isReady;
  }

  /** @param {string} call @param {(result: Settings) => [string, string]} finish */
  async deliver(call, finish) {
    this.allow(false);
    byId("ship-result").replaceChildren(hint("Working…"));
    await lastChange;
    /** @type {Problem[]} */
    const outcome = await ask(call).then((result) => {
      const [message, fix] = finish(result);
      return [{ code: "", severity: "good", message, hint: fix }, ...result.problems.filter((/** @type {Problem} */ { code }) => code.startsWith("install."))];
    }, problemsOf);
    byId("ship-result").replaceChildren(...outcome.map(problemView));
    this.allow(true);
  }

  async refresh() {
    const { revision } = studio.state;
    /** @type {[string, string[], string][]} */
    const fields = [["Title", ["title"], ""], ["Author", ["author"], ""], ["Version", ["mod_version"], "1.0.0"], ["Description", ["description"], ""],
      ["Model by", ["credits", "credit"], studio.state.report?.credits?.declared_author ?? ""], ["Its licence", ["credits", "licence"], studio.state.report?.credits?.declared_licence ?? ""]];
    refill(byId("about"), () => !studio.state.settings ? [hint("The recipe cannot be read.")] : fields.map(([name, path, usual]) => recipeRow(path, { id: `about-${path[path.length - 1]}`, name, kind: "text", usual, ...(name === "Title" && { origin: undefined }) })));
    if (!byId("ship-checks").firstChild) byId("ship-checks").append(hint("Checking…"));
    byId("ship-result").replaceChildren();
    /** @type {{problems: Problem[], files?: number, bytes?: number}} */
    const { problems, files, bytes = 0 } = await ask("check").catch((error) => ({ problems: problemsOf(error) }));
    if (revision !== studio.state.revision) return;
    const isReady = !problems.some(({ severity }) => severity === "error"), warnings = problems.filter(({ severity }) => severity === "warning").length;
    const message = warnings ? `It loads, with ${warnings === 1 ? "a warning" : `${warnings} warnings`}.` : "Every check passes.";
    byId("ship-checks").replaceChildren(...[...(isReady ? [{ code: "", severity: "good", message, hint: `${files} files, ${Math.ceil(bytes / 1024)} KiB. Your sources stay out of the ZIP.` }] : []), ...problems].map(problemView));
    this.allow(isReady);
  }
}
