"""How soon the studio shows a change and a key, measured inside its page in headless Chromium."""

import importlib
import sys
from pathlib import Path
from statistics import median
from typing import Any

from harness import ROOT, report_of, table

# Each time ends once the new picture has been drawn on its canvas.
PRELUDE = """
const done = arguments[arguments.length - 1], pause = (ms) => new Promise((go) => setTimeout(go, ms));
const drawn = (viewport) => new Promise((go) => {
  const old = viewport.shown;
  viewport.draw = function (...given) {
    const result = Viewport.prototype.draw.apply(this, given);
    if (this.shown !== old && result) go(delete this.draw && performance.now());
    return result;
  };
});
const typed = (id) => (value) => Object.assign(byId(id), { value }).dispatchEvent(new Event("change"));
const timed = async (viewport, change, values) => {
  const rows = [];
  for (const value of values) {
    await pause(300);
    const start = performance.now(), shown = drawn(viewport);
    change(value);
    await Promise.all([shown, lastChange]);
    rows.push([(await shown) - start, performance.now() - start]);
  }
  return rows;
};
"""
MOVE = """movesScreen.open(arguments[0]).then(() => movesScreen.seek(movesScreen.time))
  .then(() => timed(movesScreen.result, typed("move-speed-setting"), [1.1, 1.2, 1.3, 1.4, 1.5, 0.9, 0.8, 0.7, 0.6])).then(done);"""
DRAG = """movesScreen.seek(0.4);
const drag = (y) => movesScreen.change(() => ({ drag: { part: "left_hand", time: 0.4, x: 60, y } }));
timed(movesScreen.source, drag, [130, 135, 140, 145, 150, 155, 160, 165, 170]).then(done);"""
FIGHTER = """currentScreen = "fighter"; fighterScreen.turnTo("Body");
showState().then(() => timed(fighterScreen.viewport, typed("stature"), [1.01, 1.02, 1.03, 1.04, 1.05])).then(done);"""
PLAY = """(async () => {
  currentScreen = "play";
  await showState();
  await playScreen.start("fights");
  const tick = () => playScreen.history.at(-1).tick, draw = Stage.prototype.draw;
  let pictures = 0;
  Stage.prototype.draw = function (...given) { pictures++; draw.apply(this, given); };
  const first = tick(), start = performance.now();
  await pause(10000);
  const seconds = (performance.now() - start) / 1000, rates = [(tick() - first) / seconds, pictures / seconds], waits = [];
  for (let i = 0; i < 15; i++) {
    await playScreen.start("stands");
    await pause(200 + 7 * i);
    const pressed = performance.now(), shown = new Promise((go) => {
      Stage.prototype.draw = function (...given) {
        draw.apply(this, given);
        if (!playScreen.history.at(-1).fighters[0].is_idle) go(performance.now());
      };
    });
    for (const type of ["keydown", "keyup"]) document.body.dispatchEvent(new KeyboardEvent(type, { code: "KeyJ", key: "j", bubbles: true }));
    waits.push(((await shown) - pressed) * 0.06);
  }
  done([rates, waits]);
})();"""


def spread(values: list[float], decimals: int = 0) -> str:
    return f"{median(values):.{decimals}f} ({max(values):.{decimals}f})"


def studio(work: Path) -> None:
    sys.path += [str(ROOT / "tests/browser"), str(ROOT / "tests/cli")]
    # These are the tests' own, and have no types.
    browsers, running = (importlib.import_module(name) for name in ("browsers", "running_studio"))
    mod = work / "local.ronin"
    report_of("import", running.MODEL, "--style", "karate", "--output", mod)
    report_of("retarget", running.TAKE, "--strike", "2", "--into", mod, "--name", "captured", "--key", "Magic", "--damage", "0.1")
    report_of("bake", "builtin:uppercut", "--into", mod, "--name", "keyed", "--key", "Ranged", "--damage", "0.1")
    server, browser = running.Studio(work, mod), browsers.start_chromium(work)

    def run(script: str, *given: str) -> Any:
        return browser.execute_async_script(PRELUDE + script, *given)

    try:
        browser.set_script_timeout(120)
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {"width": 1360, "height": 820, "deviceScaleFactor": 1, "mobile": False})
        browser.get(f"{server.url}#moves")
        run("(async () => { while (!document.body.dataset.ready) await pause(20); })().then(done);")
        changes = [("A captured move's speed", 150, run(MOVE, "captured")), ("A keyed move's speed", 150, run(MOVE, "keyed"))]
        changes += [("A dragged hand", 150, run(DRAG)), ("The fighter's stature", 1000, run(FIGHTER))]
        (ticks, pictures), waits = run(PLAY)
    finally:
        browser.quit()
        server.stop()
    table("Change | Shown, ms: median (worst) | Target | Saved, and every panel up to date",
          ([name, spread([row[0] for row in rows]), target, spread([row[1] for row in rows])] for name, target, rows in changes))
    print(f"\nPlay runs {ticks:.1f} ticks and draws {pictures:.1f} pictures a second. A key's move is drawn after {spread(waits, 1)} ticks; the target is 3.")
