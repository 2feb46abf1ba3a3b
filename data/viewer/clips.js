// A show's data, as render::page_data writes it, and its decoding. The page and the studio share this file and stage.js:
// both are plain scripts, loaded in that order, which touch no document.
"use strict";

/**
 * @typedef {object} Model
 * @property {number} nodeCount
 * @property {string[]} pointNames The body's nodes, which come first.
 * @property {[number, number, boolean, number, number, number][]} edges Ends, is a muscle, hit radius, margins.
 * @property {[number, number, number, number][]} capsules Edge, radius, margins.
 * @property {number[]} triangles Three nodes each.
 * @property {number[]} trails
 *
 * @typedef {object} Clip
 * @property {string} name
 * @property {string} control
 * @property {string} notice
 * @property {string} contract Its timing contract in words, if it has one.
 * @property {[number, string][]} marks The frames that the contract names.
 * @property {string} reaction What the opponent does.
 * @property {number} rate Frames a second.
 * @property {number[]} samples For each frame, the sample that the game tests intervals against.
 * @property {number[]} phases For each frame, an index into phaseNames.
 * @property {[number, number, number][]} spans Each stretch of a phase: the phase, its share of the bar, its ticks.
 * @property {string} frameData Startup, active and recovery in words, for an attack.
 * @property {number[][]} attacking For each frame, the edges that can hit. The opponent's follow the fighter's.
 * @property {string[] | null} captions For each frame of a fight, what both are doing.
 * @property {string} poses
 *
 * @typedef {object} Show
 * @property {string} title
 * @property {number} stepsPerUnit
 * @property {number} metresPerUnit
 * @property {boolean} facingLeft
 * @property {Model} model
 * @property {Model | null} opponent Its nodes follow the fighter's.
 * @property {Clip[]} clips
 *
 * @typedef {object} Motion
 * @property {Clip} clip
 * @property {Float32Array[]} frames X and Y of every node, in native units.
 * @property {{left: number, right: number, top: number}} bounds Of all that is drawn, over the whole clip.
 */

const phaseNames = ["", "startup", "active", "recovery", "between blows"];

/** Unpacks one of `show.clips`. Keep the result: it costs a pass over every position.
 * @param {Show} show @param {Clip} clip @returns {Motion} */
function decodeClip(show, clip) {
  const bytes = atob(clip.poses);
  const { model } = show;
  const models = show.opponent ? [model, show.opponent] : [model];
  const steps = new Int32Array(2 * (model.nodeCount + (show.opponent?.nodeCount ?? 0)));
  const drawn = new Set(models.flatMap(({ triangles, capsules, edges }) => [...triangles, ...capsules.flatMap(([edge]) => [edges[edge][0], edges[edge][1]])]));
  const bounds = { left: Infinity, right: -Infinity, top: 260 };
  let at = 0;
  const frames = clip.samples.map(() => {
    const change = [0, 0];
    for (let i = 0; i < steps.length; i++) {
      let folded = 0;
      for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
        byte = bytes.charCodeAt(at++);
        folded |= (byte & 127) << shift;
      }
      steps[i] += change[i % 2] += (folded >>> 1) ^ -(folded & 1);
    }
    const frame = Float32Array.from(steps, (value) => value / show.stepsPerUnit);
    for (const node of drawn.size > 0 ? drawn : model.pointNames.keys()) {
      bounds.left = Math.min(bounds.left, frame[2 * node]);
      bounds.right = Math.max(bounds.right, frame[2 * node]);
      bounds.top = Math.max(bounds.top, frame[2 * node + 1]);
    }
    return frame;
  });
  return { clip, frames, bounds };
}
