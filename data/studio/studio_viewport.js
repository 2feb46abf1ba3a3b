// A canvas that shows one clip through the preview page's stage, and draws it only when something has changed.
"use strict";

class Viewport {
  /** @param {string} id */
  constructor(id) {
    this.canvas = canvasById(id);
    /** @type {{stage: Stage, motion: Motion} | null} */
    this.shown = null;
    this.body = "";
    this.drawn = "";
    /** @type {Camera | null} Set it to hold the view still. */
    this.camera = null;
  }

  /** @param {Show | null} show */
  load(show) {
    // A stage is costly to make, and most changes leave the body as it is.
    const body = JSON.stringify(show?.model ?? null), kept = body === this.body ? this.shown?.stage : null;
    this.body = body;
    this.shown = show && { stage: kept ?? new Stage(this.canvas, show), motion: decodeClip(show, show.clips[0]) };
    this.drawn = "";
    if (!show) freshPen(this.canvas);
  }

  get frameCount() {
    return this.shown?.motion.frames.length ?? 1;
  }

  /** @param {number} index @param {Toggles} toggles @param {unknown} overlay Whatever the caller draws on top.
   * @returns {boolean} Whether it was drawn. */
  draw(index, toggles, overlay = null) {
    const frame = clamp(Math.floor(index), 0, this.frameCount - 1);
    const wanted = JSON.stringify([frame, toggles, overlay, this.camera, this.canvas.clientWidth, this.canvas.clientHeight]);
    if (!this.shown || wanted === this.drawn) return false;
    this.drawn = wanted;
    this.shown.stage.camera = this.camera;
    this.shown.stage.draw(this.shown.motion, frame, { silhouette: true, ...toggles });
    return true;
  }
}
