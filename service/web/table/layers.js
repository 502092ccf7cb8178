/** The table's parts as SVG, for the map and the camera's picture alike. table.css colours them. */
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { label, sideClass, terrainKinds } from "../lib/names.js";
import { baseOutline, distance, ellipse, middle, MM_PER_INCH, onTable, rectangle } from "./shapes.js";
import { linePath, ringPath } from "./view.js";

/** @import { Miniature, Objective, Rules, Shape, State, Terrain } from "../lib/types.js" */
/** @import { View } from "./view.js" */

const SMALLEST_MARKER_IN = 0.55;
const MOST_NAMES = 8;

/** Text of a steady size on the screen. @param {{view: View, at: number[], kind?: string, lift?: number, children: unknown}} props */
export function Label({ view, at, kind = "", lift = 0, children }) {
  const [u, v] = view.project(at[0], at[1], at[2]);
  return html`<text class="label ${kind}" transform="translate(${u} ${v}) scale(${view.px})" y=${-lift}
    >${children}</text
  >`;
}

/** @param {{view: View, table: State["table"], stepIn?: number}} props */
export function Grid({ view, table: { width, depth }, stepIn = 6 }) {
  const marks = (/** @type {number} */ side, /** @type {boolean} */ major) =>
    Array.from({ length: Math.ceil(side / stepIn) }, (_, n) => n * stepIn).filter((at) => (at % 6 === 0) === major);
  const line = (/** @type {number[][]} */ ...ends) => linePath(view, ends);
  const joined = (/** @type {boolean} */ major) =>
    [
      ...marks(width, major).map((x) => line([x, 0], [x, depth])),
      ...marks(depth, major).map((y) => line([0, y], [width, y])),
    ].join("");
  const edge = ringPath(view, rectangle([0, 0], [width, depth]));
  return html`<g class="grid ${view.camera ? "on-picture" : "on-map"}">
    <path class="mat" d=${edge} /><path class="minor" d=${joined(false)} /><path class="major" d=${joined(true)} />
  </g>`;
}

/** @param {{view: View, state: State}} props */
export const Zones = ({ view, state }) =>
  state.sides.flatMap((side) =>
    [...(side.zone ? [side.zone] : []), ...side.more_zones].map(
      (zone) => html`<path class="zone ${sideClass(state, side.id)}" d=${ringPath(view, zone)} />`,
    ),
  );

/** @param {{view: View, piece: Terrain, kind?: string, named?: boolean}} props */
export function TerrainPiece({ view, piece, kind = "", named }) {
  const corners = piece.footprint.map(([x, y]) => view.project(x, y)[0]);
  const roomy = (Math.max(...corners) - Math.min(...corners)) / view.px > 64;
  return html`<g class="terrain ${piece.kind} ${piece.destroyed ? "destroyed" : ""} ${kind}" data-terrain=${piece.id}>
    <path class="footprint" d=${ringPath(view, piece.footprint)} />
    ${piece.floors?.map((floor) => html`<path class="floor" d=${ringPath(view, floor.outline, floor.height)} />`)}
    ${piece.walls?.map((wall) => html`<path class="inner-wall" d=${linePath(view, wall)} />`)}
    ${piece.doors?.map(
      ({ x, y, z, width = 1.5 }) => html`<path class="door" d=${ringPath(view, ellipse(x, y, width / 2), z)} />`,
    )}
    ${piece.ladders?.map((at) => html`<${Label} view=${view} at=${at}>≣<//>`)}
    ${named && html`<${Label} view=${view} at=${middle(piece.footprint)}>${piece.id}<//>`}
    ${
      roomy &&
      !named &&
      !view.camera &&
      html`<${Label} view=${view} at=${middle(piece.footprint)} kind="faint"
        >${piece.name ?? terrainKinds()[piece.kind]}<//
      >`
    }
  </g>`;
}

/**
 * @param {{view: View, state: State, objective: Objective, holder?: string | null, reachIn?: number, kind?: string}} props
 */
export function ObjectiveMarker({ view, state, objective, holder, reachIn, kind = "" }) {
  const { id, x, y, z } = objective;
  const radius = objective.diameter_mm / MM_PER_INCH / 2;
  const piece = byId(state.terrain, objective.terrain);
  const reach = piece?.footprint ?? (reachIn ? ellipse(x, y, radius + reachIn) : []);
  const standing = objective.destroyed ? "destroyed" : holder === "too_close" ? "doubtful" : holder ? "held" : "";
  const size = Math.max(radius, SMALLEST_MARKER_IN);
  const mark = objective.destroyed ? "×" : holder === "too_close" ? "?" : id.replace(/^o/, "").slice(0, 2);
  return html`<g
    class="objective ${sideClass(state, holder)} ${standing} ${kind}"
    data-objective=${id}
    data-holder=${holder}
  >
    <path class="reach" d=${ringPath(view, reach, z)} />
    <path class="marker" d=${ringPath(view, ellipse(x, y, size), z)} />
    <${Label} view=${view} at=${[x, y, z]} kind="number">${mark}<//>
  </g>`;
}

/** @param {{view: View, state: State, control?: Record<string, string | null>, rules: Rules}} props */
export function Objectives({ view, state, control = {}, rules }) {
  const held = rules.mission.control;
  const carried = new Set(state.models.map((model) => model.carrying));
  return state.objectives
    .filter((objective) => !carried.has(objective.id))
    .map(
      (objective) =>
        html`<${ObjectiveMarker}
          key=${objective.id}
          ...${{ view, state, objective }}
          holder=${control[objective.id]}
          reachIn=${held.regions ? 0 : (objective.edge && held.edge ? held.edge : held).within}
        />`,
    );
}

/** Colour is never the only sign: the first side has a dot on its bases, the second a cross-bar. */
/** @param {{view: View, state: State, model: Miniature, kind?: string}} props */
export function Base({ view, state, model, kind = "" }) {
  const { x, y, z, status } = model;
  const side = sideClass(state, model.side);
  const outline = ringPath(view, baseOutline(model), z);
  const emblem = side === "side-1" ? rectangle([x - 0.3, y - 0.09], [x + 0.3, y + 0.09]) : ellipse(x, y, 0.16);
  const signs = [
    z > 0.9 && "▲",
    { knocked_down: "↓", stunned: "✶", fleeing: "!" }[status],
    model.carrying && "◆",
    (model.markers.length || model.battle_shocked) && "•",
  ];
  // A rectangle's corners start behind and to the left, so the edge that `angle` points at is the second.
  const edge = model.base_shape === "rectangle" && !model.hull && model.front != null && 1 + model.front / 90;
  const front = edge && [edge, edge + 1].map((corner) => baseOutline(model)[corner % 4]);
  const [top] = baseOutline(model).sort((a, b) => a[1] - b[1]);
  return html`<g class="model ${side} ${kind}" data-model=${model.id}>
    ${/picked|lit|doubtful|asked/.test(kind) && html`<path class="halo" d=${ringPath(view, baseOutline(model, 0.2), z)} />`}
    ${view.camera && html`<path class="shadow" d=${outline} />`}
    <path class="base" d=${outline} />
    ${front && html`<path class="front" d=${linePath(view, front, z)} />`}
    ${side !== "side-none" && html`<path class="emblem" d=${ringPath(view, emblem, z)} />`}
    ${signs.some(Boolean) && html`<${Label} view=${view} at=${[...top, z]} kind="sign" lift=${6}>${signs.filter(Boolean)}<//>`}
  </g>`;
}

/**
 * @param {{view: View, state: State, presence?: Record<string, string>, kinds?: Record<string, string>}} props
 * `kinds` gives a model the class "picked", "lit", "doubtful" or "asked"
 */
export const Miniatures = ({ view, state, presence = {}, kinds = {} }) =>
  state.models
    .filter(onTable)
    .sort((a, b) => Number(a.id in kinds) - Number(b.id in kinds) || a.z - b.z)
    .map(
      (model) =>
        html`<${Base}
          key=${model.id}
          ...${{ view, state, model }}
          kind="${presence[model.id] ?? ""} ${kinds[model.id] ?? ""}"
        />`,
    );

/** The names that an answer or a question uses, under their models. @param {{view: View, state: State, ids: string[]}} props */
export function Names({ view, state, ids }) {
  const named = state.models.filter((model) => onTable(model) && ids.includes(model.id));
  return named.slice(0, named.length > MOST_NAMES ? 0 : undefined).map((model) => {
    const [bottom] = baseOutline(model, 0.2).sort((a, b) => b[1] - a[1]);
    return html`<${Label} view=${view} at=${[model.x, bottom[1], model.z]} kind="name" lift=${-8}>${label(model)}<//>`;
  });
}

/** The geometry that came with an answer. @param {{view: View, shapes: Shape[]}} props */
export const Shapes = ({ view, shapes }) =>
  shapes.map(({ kind, role, points, holes, radius }) => {
    const rings = kind === "circle" ? [ellipse(points[0][0], points[0][1], radius)] : [points, ...holes];
    const path = kind === "line" ? linePath(view, points) : rings.map((ring) => ringPath(view, ring)).join("");
    return html`<g class="shape ${kind} ${role}">
      ${kind === "line" && html`<path class="shadow" d=${path} />`}<path d=${path} />
    </g>`;
  });

/** Half way along the first line of an answer, for its label. @param {Shape[]} shapes */
export function labelSpot(shapes) {
  const points = shapes.find((shape) => shape.kind === "line")?.points;
  if (!points || points.length < 2) return null;
  const legs = points.slice(1).map((point, index) => [points[index], point]);
  return middle(legs.sort((a, b) => distance(b[0], b[1]) - distance(a[0], a[1]))[0]);
}
