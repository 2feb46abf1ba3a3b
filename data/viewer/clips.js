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
 * @property {string} limbs A digit for each node: 0 the trunk, 1 and 2 the left and right arm, 3 and 4 the legs.
 *
 * @typedef {object} Clip
 * @property {string} name
 * @property {string} control
 * @property {string} notice
 * @property {string} contract Its timing contract in words, if it has one.
 * @property {[number, string][]} marks The frames that the contract names, or at which a clip or a flinch comes in.
 * @property {string} reaction What the opponent does.
 * @property {number} rate Frames a second.
 * @property {number[]} samples For each frame, the sample that the game tests intervals against.
 * @property {number[]} phases For each frame, an index into phaseNames.
 * @property {[number, number, number][]} spans Each stretch of a phase: the phase, its share of the bar, its ticks.
 *   The pauses between blows count as active here, as in frameData.
 * @property {string} frameData Startup, active and recovery in words, for an attack.
 * @property {number[][]} attacking For each frame, the edges that can hit. The opponent's follow the fighter's.
 * @property {string[] | null} captions For each frame of a fight, what both are doing.
 * @property {string[]} limbOrders For each frame, the digits of the fighter's limbs from far to near.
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
 * @property {number} breadth The width of a view, centred by focusOf, that holds all that is drawn in every frame.
 */

const phaseNames = ["", "startup", "active", "recovery", "between blows"];
const activePhase = 2, betweenPhase = 4;

/** The X that a camera follows: the fighter's pelvis, or midway between it and the opponent's.
 * @param {Show} show @param {Float32Array} frame */
function focusOf({ model, opponent }, frame) {
  const pelvis = (/** @type {Model} */ { pointNames }) => Math.max(0, pointNames.indexOf("NPivot"));
  const own = frame[2 * pelvis(model)];
  return opponent ? (own + frame[2 * (model.nodeCount + pelvis(opponent))]) / 2 : own;
}

/** Unpacks one of `show.clips`. Keep the result: it costs a pass over every position.
 * @param {Show} show @param {Clip} clip @returns {Motion} */
function decodeClip(show, clip) {
  const bytes = atob(clip.poses);
  const { model } = show;
  const models = show.opponent ? [model, show.opponent] : [model];
  const steps = new Int32Array(2 * (model.nodeCount + (show.opponent?.nodeCount ?? 0)));
  const drawn = new Set(models.flatMap(({ triangles, capsules, edges }) => [...triangles, ...capsules.flatMap(([edge]) => [edges[edge][0], edges[edge][1]])]));
  const bounds = { left: Infinity, right: -Infinity, top: 260 };
  let at = 0, breadth = 0;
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
    const frame = new Float32Array(steps.length);
    for (let i = 0; i < steps.length; i++) frame[i] = steps[i] / show.stepsPerUnit;
    const focus = focusOf(show, frame);
    for (const node of drawn.size > 0 ? drawn : model.pointNames.keys()) {
      breadth = Math.max(breadth, 2 * Math.abs(frame[2 * node] - focus));
      bounds.left = Math.min(bounds.left, frame[2 * node]);
      bounds.right = Math.max(bounds.right, frame[2 * node]);
      bounds.top = Math.max(bounds.top, frame[2 * node + 1]);
    }
    return frame;
  });
  return { clip, frames, bounds, breadth };
}
