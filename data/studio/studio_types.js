// What the server sends, as src/studio writes it. The page does not load this file: it is for the type checker.

/**
 * @typedef {Record<string, any>} Settings Keys of the recipe, which docs/recipe.md describes.
 * @typedef {{path: (string | number)[], value?: unknown}} Change Without a value, it removes what is there.
 * @typedef {[number, number, number]} Triple
 * @typedef {{code: string, severity: string, message: string, hint: string, file?: string, line?: number, location?: string}} Problem
 * @typedef {{kind: string, help: string, low: number, high: number, choices: string[]}} Setting
 * @typedef {{given: Settings, effective: Settings, is_keyed: boolean}} MoveEntry `effective` has a keyed file's own too.
 *
 * @typedef {object} State
 * @property {number} revision
 * @property {number} outside_changes
 * @property {string} folder Empty while no mod is open.
 * @property {Settings | null} settings Null if the recipe cannot be read.
 * @property {Record<string, MoveEntry>} moves
 * @property {Record<string, Settings>} gear
 * @property {boolean} is_built
 * @property {boolean} can_show Some build has worked.
 * @property {Settings | null} report import.json.
 * @property {Problem[]} problems
 * @property {string} undo
 * @property {string} redo
 *
 * @typedef {object} Catalogue
 * @property {string} working_folder
 * @property {number} largest_upload
 * @property {Record<string, Setting>} move
 * @property {Record<string, Setting>} gear
 * @property {string[]} styles
 * @property {Record<string, string>} library
 * @property {Record<string, number>} handles The body point by which each part is dragged.
 *
 * @typedef {{name: string, material: string, class: string, skipped: string, vertices: number, positions: string, faces: string}} MeshRow
 * @typedef {{name: string, id: string, parent: number, position: Triple, deforms: boolean}} BoneRow
 * @typedef {{bone: string, stiffness: number, damping: number}} SpringRow
 *
 * @typedef {object} ModelView
 * @property {[Triple, Triple, Triple]} axes Forward, up and right, in the file's space.
 * @property {MeshRow[]} meshes
 * @property {BoneRow[]} bones
 * @property {Record<string, {bone: number, reason: string}>} roles
 * @property {SpringRow[]} springs
 * @property {{confidence: number, doubts: string[], joints: Record<string, Triple>} | null} auto_rig
 *
 * @typedef {{id: string, outline: number[], grip: number, second_hand: number | null}} WeaponView
 * @typedef {{name: string, verdict: string, value: number, limit: number, what: string, clip: string, bone: string | null, hint: string}} ClothRow
 *
 * @typedef {object} TakeView
 * @property {number} start
 * @property {number} end
 * @property {number} rate Of its show's frames.
 * @property {number} last_frame_at While a part is dragged, the show has only the frames around that moment.
 * @property {string} format
 * @property {boolean} is_posable
 * @property {{time: number, limb: string, kind: string, confidence: number}[]} strikes
 * @property {string[]} actions
 * @property {{keys?: Settings[], end?: number}} [keyed]
 * @property {Show} show
 *
 * @typedef {{report: Settings, card?: Settings | null, show: Show, source?: TakeView | null}} MoveView
 * @typedef {{settings?: Settings, keys?: Change[], drag?: {part: string, time: number, x: number, y: number}}} MoveChange
 *
 * @typedef {{move: string, is_the_games: boolean, is_idle: boolean, is_busy: boolean, move_ticks: number, x: number, health: number, knockouts: number}} TickFighter
 * @typedef {{side: number, move: string, blocked: boolean, damage: number}} TickHit
 * @typedef {{tick: number, phase: number, fighters: TickFighter[], attacking: number[], hit: TickHit | null, poses: string}} Tick
 *
 * @typedef {object} StudioScreen
 * @property {() => Promise<void> | void} refresh When it comes into view, and whenever the state is replaced.
 * @property {(seconds: number) => void} [animate] For each picture, with the time since the last.
 * @property {(event: KeyboardEvent) => boolean} [press] Returns whether the key was its own.
 */
