// The Fighter screen: the model beside its silhouette, which keeps moving while things are tuned.
"use strict";

class FighterScreen {
  constructor() {
    /** @type {ModelPane} */
    this.model = new ModelPane({
      onPick: (what) => this.turnTo(what === "mesh" ? "Parts" : this.model.marks.bone >= 0 ? "Bones" : this.panel),
      onJoint: (role, place) => this.model.model && placeJoint(this.model.model, role, place, this.mirrorsJoints),
    });
    this.hold = new HoldPane(changeGear);
    this.viewport = new Viewport("fighter-canvas");
    this.panel = "Bones";
    this.mirrorsJoints = true;
    this.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.frame = 0;
    /** @type {ClothRow[] | null} */ this.cloth = null;
    /** What each part of the screen was last asked for, so that it is not asked again and a late answer is dropped.
     * @type {Record<string, string>} */
    this.asked = {};
    this.modelFault = "";
    this.clothRevision = -1;
    byId("fighter-tabs").append(...["Bones", "Parts", "Springs", "Body", "Gear"].map((name) => make("button", { id: `panel-${name.toLowerCase()}`, onclick: () => this.turnTo(name) }, name)));
    for (const [name, turn] of Object.entries({ front: 0, side: Math.PI / 2, back: Math.PI })) byId(`turn-${name}`).onclick = () => this.model.face(turn);
    byId("subject-model").onclick = () => this.turnTo(this.panel === "Gear" ? "Bones" : this.panel);
    byId("subject-weapon").onclick = () => this.turnTo("Gear");
    byId("fighter-play").onclick = () => (this.isPlaying = !this.isPlaying);
    byId("fighter-move").onchange = () => this.refresh();
  }

  /** @param {string} panel */
  turnTo(panel) {
    this.panel = panel;
    this.showPanel();
    byId("fighter-panel").querySelector(".row[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    if (!byId("fighter").hidden) this.loadCloth();
  }

  /** @param {Partial<ModelPane["marks"]>} marks */
  mark(marks) {
    Object.assign(this.model.marks, marks);
    this.showPanel();
  }

  showPanel() {
    const pane = this.model, { model } = pane, { settings } = studio.state, showsWeapon = this.panel === "Gear" && this.hold.weapon !== null;
    markCurrent(byId("fighter-tabs"), `panel-${this.panel.toLowerCase()}`);
    markCurrent(byId("subject"), showsWeapon ? "subject-weapon" : "subject-model");
    inputById("subject-weapon").disabled = !this.hold.weapon;
    for (const id of ["model-canvas", "model-turns", "bones-label"]) byId(id).hidden = showsWeapon;
    byId("hold-canvas").hidden = !showsWeapon;
    byId("model-empty").hidden = showsWeapon || model !== null;
    setText("model-empty", this.modelFault || (settings?.character ? "Reading the model…" : "This mod has only gear. Drop a model to give it a fighter."));
    setText("model-hint", showsWeapon ? "Drag the hand along the weapon, or the tip to size it." : !model ? "" : `${model.auto_rig ? "Drag a joint to move it." : "Click a bone or a part."} Drag turns, Shift pans, the wheel zooms.`);
    refill(byId("fighter-panel"), () => {
      if (!studio.state.settings) return [hint("The recipe cannot be read. Mend it in an editor, and the studio goes on when you save it.")];
      if (this.panel === "Gear") return gearPanel();
      if (!model || !studio.state.settings.character) return [hint("There is no model to work on.")];
      return this.panel === "Bones" ? bonesPanel(pane, model) : this.panel === "Parts" ? partsPanel(pane, model) : this.panel === "Springs" ? springsPanel(model, this.cloth) : bodyPanel();
    });
  }

  /** @param {string} call @param {object} body @param {unknown} about All that the answer depends on.
   * @param {(result: any, fault: string) => void} use */
  async load(call, body, about, use) {
    const key = JSON.stringify([studio.state.folder, studio.state.outside_changes, body, about]);
    if (this.asked[call] === key) return;
    this.asked[call] = key;
    const [result, fault] = await ask(call, body).then((answer) => [answer, ""], (error) => [null, capital(problemsOf(error)[0].message)]);
    if (this.asked[call] === key) use(result, fault);
  }

  /** It plays every move, so it waits until someone looks. */
  loadCloth() {
    if (this.panel !== "Springs" || !studio.state.can_show) return;
    const { revision } = studio.state;
    if (this.clothRevision !== revision) document.getElementById("cloth")?.classList.add("waiting");
    this.load("cloth", {}, revision, (rows, fault) => {
      [this.cloth, this.clothRevision] = [rows, revision];
      document.getElementById("cloth")?.replaceWith(make("div", { id: "cloth" }, ...(fault ? [hint(fault)] : clothRows(rows))));
    });
  }

  async refresh() {
    const { settings, moves, gear, report, revision, can_show: canShow } = studio.state, menu = inputById("fighter-move");
    const names = Object.keys(moves), wanted = !menu.dataset.names ? names.find((name) => moves[name].effective.damage) : menu.value;
    if (menu.dataset.names !== names.join()) {
      menu.replaceChildren(make("option", { value: "" }, "Built-in attacks"), ...names.map((name) => make("option", {}, name)));
      menu.value = wanted && names.includes(wanted) ? wanted : "";
      menu.dataset.names = names.join();
    }
    setText("fighter-facts", report?.vertices ? `${report.vertices} of ${report.full_vertices} vertices · ${(100 * report.fidelity.overlap).toFixed(1)}% overlap with the model · verdict: ${report.verdict}` : "");
    if (!this.model.model) this.showPanel();
    await Promise.all([
      this.load("show", { name: menu.value }, revision, (show, fault) => {
        this.viewport.load(show);
        byId("fighter-empty").hidden = show !== null;
        setText("fighter-empty", canShow ? fault : "The silhouette appears once the mod builds.");
      }),
      this.load("model", {}, [settings?.character, Object.keys(gear), refusals], (model, fault) => {
        this.model.load(model);
        this.modelFault = fault;
      }),
      this.load("weapon", {}, [revision, refusals], (weapon) => this.hold.load(weapon))]);
    this.showPanel();
    this.loadCloth();
  }

  /** @param {number} seconds */
  animate(seconds) {
    if (this.isPlaying) this.frame = (this.frame + seconds * (this.viewport.shown?.motion.clip.rate ?? 0)) % this.viewport.frameCount;
    setText("fighter-play", this.isPlaying ? "Pause" : "Play");
    this.viewport.draw(this.frame, {});
    byId("hold-canvas").hidden ? this.model.draw() : this.hold.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === " ") this.isPlaying = !this.isPlaying;
    return event.key === " ";
  }
}
