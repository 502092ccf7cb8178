/** Moving and placing models by hand. */
import { useState } from "preact/hooks";
import { act, edit, measure } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId, freshIds, idsOf } from "../lib/lists.js";
import { label } from "../lib/names.js";
import { length, say } from "../lib/words.js";
import { Base, Label } from "../table/layers.js";
import { MM_PER_INCH, onTable, shifted } from "../table/shapes.js";
import { linePath } from "../table/view.js";
import { Chip } from "../ui/controls.js";
import { unitLabel, unitOf } from "./parties.js";
import { ask, tool } from "./tool.js";

/** @import { Miniature, Point, Snapshot, State } from "../lib/types.js" */
/** @import { TableDrag, Touch } from "../table/board.js" */
/** @import { View } from "../table/view.js" */
/** @import { Context, Tool } from "./tool.js" */

const GAP_IN = 0.3;
const LEAST_SIGMA_IN = 0.03;

/** @param {Miniature} model @param {number} dx @param {number} dy */
const placeOf = ({ id, x, y, hull }, dx, dy) => ({
  id,
  x: x + dx,
  y: y + dy,
  ...(hull && { hull: shifted(hull, dx, dy) }),
});

/** With a camera, a finger only estimates where a real model stands. Without one, the map is the truth. */
const sigmaOf = (/** @type {Snapshot} */ live, /** @type {Touch} */ { reachIn }) =>
  live.camera.optics ? Math.round(Math.max(LEAST_SIGMA_IN, reachIn / 10) * 1000) / 1000 : 0;

/**
 * Dragging a model. With a camera that corrects where it was seen; without one, it is the model's move.
 * @param {Snapshot} live
 */
export function useDragging(live) {
  const [wholeUnit, setWholeUnit] = useState(false);
  const [drag, setDrag] = useState(/** @type {{models: Miniature[], dx: number, dy: number} | null} */ (null));
  const { state } = live;

  /** @param {Touch} touch @returns {TableDrag | undefined} */
  const grab = ({ model, atHeight }) => {
    if (!model) return;
    const mates = state.models.filter((each) => wholeUnit && model.unit && each.unit === model.unit && each !== model);
    const models = [model, ...mates.filter(onTable)];
    const from = atHeight(model.z);
    const offset = (/** @type {Touch} */ touch) => {
      const to = touch.atHeight(model.z);
      return { models, dx: to[0] - from[0], dy: to[1] - from[1] };
    };
    return {
      move: (touch) => setDrag(offset(touch)),
      cancel: () => setDrag(null),
      drop: async (touch) => {
        const { dx, dy } = offset(touch);
        const places = models.map((each) => ({ ...placeOf(each, dx, dy), sigma: sigmaOf(live, touch) }));
        const moving = live.game.stage === "playing" && live.camera.tracking === "off";
        await act(moving ? "move" : "edit", { models: places });
        setDrag(null);
      },
    };
  };

  const draw = (/** @type {View} */ view) => {
    if (!drag) return null;
    const { models, dx, dy } = drag;
    const [{ x, y, z }] = models;
    const from = [x, y, z];
    const to = [x + dx, y + dy, z];
    return html`<g class="shape line trail"><path d=${linePath(view, [from, to])} /></g>
      ${models.map((model) => html`<${Base} ...${{ view, state }} model=${{ ...model, ...placeOf(model, dx, dy) }} kind="picked" />`)}
      <${Label} view=${view} at=${to} kind="big" lift=${44}>${length(Math.hypot(dx, dy), 1)}<//>`;
  };
  const unitSwitch =
    state.units.length > 0 &&
    html`<${Chip} on=${wholeUnit} onClick=${() => setWholeUnit(!wholeUnit)}>${say("Drag units", "Par unité")}<//>`;
  return { grab, draw, unitSwitch };
}

/** @param {Snapshot} live @param {Touch} touch @param {{side?: string, base_mm: number[]}} kind */
export function addModel(live, touch, kind) {
  const [{ state }, [x, y]] = [live, touch.at];
  // The camera's own ids start with m.
  const [id] = freshIds(state, "h");
  return edit({ models: [{ id, x, y, sigma: sigmaOf(live, touch), ...kind }] });
}

/** @param {State} state @param {Miniature[]} models @param {Point} at @returns {Point[]} */
function inABlock(state, models, at) {
  const pitch = Math.max(...models.map((model) => model.base_mm?.[0] ?? 100)) / MM_PER_INCH + GAP_IN;
  const across = models.length < 4 ? models.length : Math.ceil(models.length / Math.ceil(models.length / 5));
  const spans = [across, Math.ceil(models.length / across)].map((count) => count * pitch);
  const sides = [state.table.width, state.table.depth];
  const [left, top] = at.map((inches, axis) =>
    Math.max(0, Math.min(sides[axis] - spans[axis], inches - spans[axis] / 2)),
  );
  return models.map((_, index) => [
    left + ((index % across) + 0.5) * pitch,
    top + (Math.floor(index / across) + 0.5) * pitch,
  ]);
}

/**
 * Stand models from off the table at their `spots`, or else in a block round a point.
 * @param {Pick<Snapshot, "state" | "game">} live @param {Miniature[]} models @param {Point} at @param {Record<string, Point>} spots
 */
export async function bringOn({ state, game }, models, at, spots = {}) {
  const block = inABlock(state, models, at);
  const places = models.map((model, index) => {
    const [x, y] = spots[model.id] ?? block[index];
    return { ...placeOf(model, x - model.x, y - model.y), z: 0, sigma: 0 };
  });
  if (game.stage === "setup")
    return edit({ models: places.map((place) => ({ ...place, status: "active", inside: null })) });
  return (await edit({ models: places })) && act("status", { models: idsOf(models), status: "active" });
}

/** Shades where models may arrive or get out, and a tap puts them there. @param {Context} context @param {Miniature[]} models @returns {Tool} */
export function bringTool(context, models) {
  const { state, game, rules, now, player } = context;
  const [first] = models;
  const unit = unitOf(state, first);
  const names = { unit: models.length > 1 ? unitLabel(state, unit) : label(first) };
  const carrier = byId(state.models, first.inside);
  const [title, question] = first.inside
    ? [
        say("Get out: {unit}", "Débarquer : {unit}", names),
        carrier &&
          rules.transports &&
          ask("disembark", { unit, transport: carrier.id, emergency: carrier.status === "dead" }),
      ]
    : [
        say("Bring on: {unit}", "Faire entrer : {unit}", names),
        first.status === "reserve" && !now.idle && ask("landing", { unit, round: game.round }),
      ];
  const shading = tool(`bring ${first.id}`, title, now.moving, question);
  const onTap = async (/** @type {Touch} */ { at }) => {
    const questions = shading.questions.map((asked) => ({ ...asked, args: { ...asked.args, at } }));
    // Where the rules give no places, the players' word is taken, and the game says what is wrong.
    const [result] = await measure(questions).catch(() => []);
    return bringOn(context, models, at, result?.answer?.places);
  };
  return player
    ? { ...shading, aim: say("Tap the table to place them.", "Touchez la table pour les placer."), onTap }
    : shading;
}
