/** The table on a stage, as a map or on the camera's picture, with gestures in table inches. */
import { useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Segments } from "../ui/controls.js";
import { Grid, Miniatures, Names, Objectives, TerrainPiece, Zones } from "./layers.js";
import { baseOutline, clamp, contains, distance, MM_PER_INCH, nearest, onTable } from "./shapes.js";
import { Stage } from "./stage.js";
import { cameraProjection, mapProjection } from "./view.js";

/** @import { Miniature, Moment, Point, Snapshot, State } from "../lib/types.js" */
/** @import { Projection, View } from "./view.js" */

/**
 * @typedef {object} Touch where a finger is, and what is under it
 * @property {Point} at on the mat, in inches, and never off the table
 * @property {(z?: number) => Point} atHeight
 * @property {number} reachIn a fingertip's radius
 * @property {Miniature | undefined} model
 * @property {string | undefined} objective
 * @property {string | undefined} terrain
 *
 * @typedef {{move: (touch: Touch) => void, drop: (touch: Touch) => void, cancel: () => void}} TableDrag
 *
 * @typedef {object} BoardProps
 * @property {Snapshot | Moment} moment the present, or a past moment with its own picture
 * @property {Record<string, string | null>} [control]
 * @property {Record<string, string>} [presence]
 * @property {Record<string, string>} [kinds] classes for models and terrain, by id
 * @property {boolean} [zones]
 * @property {boolean} [editing]
 * @property {{x: number, y: number, reachIn: number}} [around] the part of the table to show
 * @property {(view: View) => unknown} [under] drawn under the miniatures
 * @property {(view: View) => unknown} [over]
 * @property {(touch: Touch) => void} [onTap]
 * @property {(touch: Touch) => TableDrag | null | undefined} [onGrab]
 * @property {unknown} [children]
 */

const FINGER_PX = 20;
const UPPER_FLOOR_IN = 4; // at the table's edge, it leans out of the table in the picture
let lastLook = "camera";

/** @param {BoardProps} props */
export function Board(props) {
  const { moment, control, presence, kinds = {}, onTap, onGrab } = props;
  const [state, rules] = [moment.state, moment.game.rules];
  const [optics, picture] =
    "camera" in moment ? [moment.camera.optics, "live"] : [moment.optics, `/api/history/${moment.event}/picture.jpg`];
  const [look, setLook] = useState(lastLook);
  const projection = optics && look === "camera" ? cameraProjection(optics) : mapProjection(state.table);

  const draw = (/** @type {number} */ px) => {
    const view = { ...projection, px };
    return html`<g class="table-drawing ${view.camera ? "camera" : "map"} ${props.editing ? "editing" : ""}">
      ${!view.camera && html`<${Grid} view=${view} table=${state.table} />`}
      ${(props.zones || !view.camera) && html`<${Zones} view=${view} state=${state} />`}
      ${state.terrain.map((piece) => html`<${TerrainPiece} view=${view} piece=${piece} kind=${kinds[piece.id]} />`)}
      <${Objectives} ...${{ view, state, control, rules }} />
      ${props.under?.(view)}
      <${Miniatures} ...${{ view, state, presence, kinds }} />
      <${Names} view=${view} state=${state} ids=${Object.keys(kinds).filter((id) => !kinds[id]?.includes("asked"))} />
      ${props.over?.(view)}
    </g>`;
  };
  const grab = (/** @type {Point} */ spot, /** @type {number} */ px) => {
    const drag = onGrab?.(touchAt(projection, state, spot, px * 0.7));
    return (
      drag && {
        move: (to) => drag.move(touchAt(projection, state, to, px)),
        drop: (to) => drag.drop(touchAt(projection, state, to, px)),
        cancel: drag.cancel,
      }
    );
  };
  const whole = projection.camera
    ? tableInPicture(projection, state.table, props.editing ? UPPER_FLOOR_IN : 0)
    : projection.bounds;
  const looks = [
    ["camera", say("Camera", "Caméra")],
    ["map", say("Map", "Carte")],
  ];
  return html`<${Stage}
    bounds=${props.around ? closeUp(projection, props.around) : whole}
    picture=${projection.camera ? { source: picture, bounds: projection.bounds } : undefined}
    draw=${draw}
    onTap=${(spot, px) => onTap?.(touchAt(projection, state, spot, px))}
    onGrab=${grab}
  >
    <div class="stage-bar">
      ${optics && html`<${Segments} options=${looks} value=${look} onChange=${(key) => setLook((lastLook = key))} />`}
      ${props.children}
    </div>
  <//>`;
}

/** @param {Projection} view @param {NonNullable<BoardProps["around"]>} around */
function closeUp({ project }, { x, y, reachIn }) {
  const [u, v] = project(x, y);
  const reach = distance([u, v], project(x + reachIn, y));
  return [u - reach, v - reach, 2 * reach, 2 * reach];
}

/** The part of the picture that the table fills, so that the room round it takes no space. @param {Projection} view */
function tableInPicture({ project, bounds }, { width, depth }, upToIn = 0) {
  const shares = [-0.025, 0.5, 1.025];
  const points = shares.flatMap((across) =>
    shares.flatMap((down) => [0, upToIn].map((z) => project(across * width, down * depth, z))),
  );
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => [
    Math.max(bounds[axis], Math.min(...points.map((point) => point[axis]))),
    Math.min(bounds[axis] + bounds[2 + axis], Math.max(...points.map((point) => point[axis]))),
  ]);
  return [left, top, right - left, bottom - top];
}

/** @param {Projection} view @param {State} state @param {Point} spot @param {number} px @returns {Touch} */
function touchAt(view, state, spot, px) {
  const { width, depth } = state.table;
  /** @type {Touch["atHeight"]} */
  const atHeight = (z = 0) => {
    const [x, y] = view.locate(...spot, z).map((inches) => Math.round(inches * 1000) / 1000);
    return [clamp(x, 0, width), clamp(y, 0, depth)];
  };
  const at = atHeight();
  const reachIn = distance(view.locate(...spot), view.locate(spot[0] + FINGER_PX * px, spot[1]));
  const heights = new Map([...new Set(state.models.map(({ z }) => z))].map((z) => [z, atHeight(z)]));
  const toModel = (/** @type {Miniature} */ model) => {
    const finger = heights.get(model.z) ?? at;
    const toCentre = distance(finger, [model.x, model.y]);
    return toCentre < 8 && contains(baseOutline(model), finger) ? Math.min(toCentre, reachIn) / 100 : toCentre;
  };
  const toObjective = ({ x, y, diameter_mm }) => distance(at, [x, y]) - diameter_mm / MM_PER_INCH / 2;
  const model = nearest(state.models.filter(onTable), toModel, reachIn);
  const objective = nearest(state.objectives, toObjective, reachIn * 0.6);
  // A finger on a marker and only near a base means the marker.
  const onMarker = objective && model && toModel(model) > reachIn / 100 && toObjective(objective) <= 0;
  return {
    at,
    atHeight,
    reachIn,
    model: onMarker ? undefined : model,
    objective: objective?.id,
    terrain: [...state.terrain].reverse().find((piece) => contains(piece.footprint, at))?.id,
  };
}
