/** The things that can be picked, and the names that the server's questions know them by. */
import { byId } from "../lib/lists.js";
import { label, terrainName } from "../lib/names.js";
import { say } from "../lib/words.js";
import { onTable } from "../table/shapes.js";

/** @import { Miniature, State, Terrain } from "../lib/types.js" */
/** @import { Touch } from "../table/board.js" */

/**
 * @typedef {object} Party one end of a measurement
 * @property {string} id
 * @property {"model" | "objective" | "terrain" | "edge" | "point"} kind
 * @property {string} name
 * @property {Miniature} [model] itself, or for a building the first of its garrison
 * @property {Miniature[]} unit the model's unit and leaders, where they are with it
 * @property {Terrain} [piece]
 */

/** A unit that leads another goes by that one's id. @param {State} state @param {Miniature} model */
export const unitOf = (state, model) => byId(state.units, model.unit)?.leads ?? model.unit ?? model.id;

/** A model with no unit is a unit of its own. @param {State} state @param {string} id */
export const unitLabel = (state, id) => label(byId([...state.units, ...state.models], id) ?? { id });

/** @param {State} state @param {Miniature[]} models @returns {Miniature[][]} */
export function byUnit(state, models) {
  const units = new Set(models.map((model) => unitOf(state, model)));
  return [...units].map((unit) => models.filter((model) => unitOf(state, model) === unit));
}

/** @param {State} state @param {string} id of a transport or a building */
export const inside = (state, id) => state.models.filter((model) => model.status === "embarked" && model.inside === id);

/** @param {Miniature} [model] */
export const hasArcs = (model) => model?.base_shape === "rectangle" && typeof model.front === "number";

/** Nothing, once it has left the table. @param {State} state @param {string} id @returns {Party | undefined} */
export function partyCalled(state, id) {
  const model = state.models.find((each) => each.id === id && onTable(each));
  if (model) {
    const unit = state.models.filter((each) => onTable(each) && unitOf(state, each) === unitOf(state, model));
    return { id, kind: "model", name: label(model), model, unit };
  }
  const objective = byId(state.objectives, id);
  if (objective) {
    const name = say("Objective {name}", "Objectif {name}", { name: label(objective) });
    return { id, kind: "objective", name, unit: [] };
  }
  const piece = byId(state.terrain, id);
  if (piece) return { id, kind: "terrain", name: terrainName(piece), piece, model: inside(state, id)[0], unit: [] };
  if (/^edge(-\w+)?$/.test(id)) return { id, kind: "edge", name: say("Table edge", "Bord de table"), unit: [] };
  if (/^[\d.]+,[\d.]+$/.test(id)) return { id, kind: "point", name: say("Point", "Point"), unit: [] };
}

/** The end of a ruler: a base or a marker, an edge for a tap beyond it, or else the very spot. */
export function rulerEnd(/** @type {State} */ { table }, /** @type {Touch} */ { at: [x, y], model, objective }) {
  const beyond = { left: x <= 0, right: x >= table.width, top: y <= 0, bottom: y >= table.depth };
  const edge = Object.keys(beyond).find((side) => beyond[side]);
  return model?.id ?? objective ?? (edge ? `edge-${edge}` : `${x.toFixed(2)},${y.toFixed(2)}`);
}
