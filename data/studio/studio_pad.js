// The keyboard and gamepads as the game's controls: a bit for each, in the order of fight::Control.
"use strict";

const controlSigns = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖", "Punch", "Kick", "Ranged", "Magic"];

class Pad {
  constructor() {
    /** By the place of the key, so that any layout works.
     * @type {Record<string, string | undefined>} */
    this.keys = { KeyW: "up", ArrowUp: "up", KeyS: "down", ArrowDown: "down", KeyA: "left", ArrowLeft: "left", KeyD: "right", ArrowRight: "right", KeyJ: "Punch", KeyK: "Kick", KeyL: "Ranged", KeyI: "Magic" };
    /** In the standard layout. */
    this.buttons = { 2: "Punch", 0: "Kick", 1: "Ranged", 3: "Magic", 12: "up", 13: "down", 14: "left", 15: "right" };
    /** @type {Set<string>} */ this.down = new Set();
    /** @type {Set<string>} Pressed since the last tick, so that the briefest tap counts. */ this.tapped = new Set();
    addEventListener("keyup", ({ code }) => this.down.delete(code));
    addEventListener("blur", () => this.down.clear());
  }

  /** @param {KeyboardEvent} event */
  press({ code, repeat }) {
    if (!this.keys[code]) return false;
    this.down.add(code);
    if (!repeat) this.tapped.add(code);
    return true;
  }

  gamepads() {
    return /** @type {Gamepad[]} */ ([...(navigator.getGamepads?.() ?? [])].filter(Boolean));
  }

  /** The controls for one tick. A stick points one way at a time. */
  read() {
    const held = new Set([...this.down, ...this.tapped].map((code) => this.keys[code]));
    this.tapped.clear();
    for (const { buttons, axes } of this.gamepads()) {
      for (const [index, name] of Object.entries(this.buttons)) if (buttons[Number(index)]?.pressed) held.add(name);
      for (const [name, tilt] of Object.entries({ left: -axes[0], right: axes[0], up: -axes[1], down: axes[1] })) if (tilt > 0.5) held.add(name);
    }
    const x = Number(held.has("right")) - Number(held.has("left")), y = Number(held.has("up")) - Number(held.has("down"));
    const direction = x || y ? 1 << (Math.round(Math.atan2(x, y) / (Math.PI / 4)) + 8) % 8 : 0;
    return controlSigns.reduce((bits, sign, index) => (held.has(sign) ? bits | (1 << index) : bits), direction);
  }
}
