/** Drawing and reshaping terrain, objectives and zones. Each gesture becomes the fields of one `edit`. */
import { useState } from "preact/hooks";
import { edit } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { byId, freshIds, withChange } from "../lib/lists.js";
import { length } from "../lib/words.js";
import { Label } from "../table/layers.js";
import { contains, distance, middle, nearest, nearestWithin, rectangle } from "../table/shapes.js";
import { linePath } from "../table/view.js";

/** @import { Edit, Point, State, Terrain } from "../lib/types.js" */
/** @import { TableDrag, Touch } from "../table/board.js" */
/** @import { View } from "../table/view.js" */

/** @typedef {{kind: "terrain" | "objective" | "zone" | "floor" | "wall" | "door" | "ladder", side?: string, z?: number}} Pen `z` is the height that it draws at */

const OUTLINES = ["terrain", "zone", "floor"];
const USUAL_FLOOR_IN = 3;
const SMALLEST_SIDE_IN = 0.1;

/** A piece with every one of its points moved. @param {Terrain} piece @param {(point: Point) => Point} moved */
export const transformed = (piece, moved) => ({
  ...piece,
  footprint: piece.footprint.map(moved),
  floors: piece.floors?.map((floor) => ({ ...floor, outline: floor.outline.map(moved) })),
  walls: piece.walls?.map((wall) => wall.map(moved)),
  ladders: piece.ladders?.map(moved),
  doors: piece.doors?.map((door) => {
    const [x, y] = moved([door.x, door.y]);
    return { ...door, x, y };
  }),
});

/** One corner of the footprint or of a floor is moved. Floors stay inside. @param {Terrain} piece @param {Point} corner @param {Point} to */
function withCorner(piece, corner, to) {
  const moved = (/** @type {Point} */ point) => (point === corner ? to : point);
  const footprint = piece.footprint.map(moved);
  const inside = (/** @type {Point} */ point) => nearestWithin(footprint, moved(point));
  return { footprint, floors: piece.floors?.map((floor) => ({ ...floor, outline: floor.outline.map(inside) })) };
}

/** @param {State} state @param {number} markerMm the size of a new objective's marker */
export function useSketching(state, markerMm) {
  const [picked, pick] = useDraft("picked", "");
  const [pen, setPen] = useDraft("pen", /** @type {Pen | null} */ (null));
  const [points, setPoints] = useDraft("sketch", /** @type {Point[]} */ ([]));
  const [draft, setDraft] = useState(/** @type {Partial<State>} */ ({}));
  const piece = byId(state.terrain, picked);

  const changed = (/** @type {Partial<Terrain>} */ changes) => ({
    terrain: withChange(state.terrain, picked, changes),
  });
  const plus = (/** @type {string} */ key, /** @type {unknown} */ part) =>
    changed({ [key]: [...(piece?.[key] ?? []), part] });

  const take = (/** @type {Pen | null} */ next) => {
    const floorIn = Math.min(USUAL_FLOOR_IN * ((piece?.floors?.length ?? 0) + 1), piece?.height ?? 0);
    setPen(next?.kind === "floor" ? { z: floorIn, ...next } : next);
    setPoints([]);
  };
  const finish = async (outline = points) => {
    const [x, y] = outline[0];
    const [id] = freshIds(state, pen?.kind === "terrain" ? "t" : "o");
    /** @type {Record<Pen["kind"], () => Edit>} */
    const changes = {
      terrain: () => ({ terrain: [...state.terrain, { id, kind: "ruin", footprint: outline }] }),
      objective: () => ({ objectives: [...state.objectives, { id, x, y, diameter_mm: markerMm }] }),
      zone: () => ({ sides: withChange(state.sides, pen?.side, { zone: outline, more_zones: [] }) }),
      floor: () => plus("floors", { height: pen?.z, outline }),
      wall: () => plus("walls", outline),
      door: () => plus("doors", { x, y }),
      ladder: () => plus("ladders", [x, y]),
    };
    if (!pen || !(await edit(changes[pen.kind]()))) return;
    take(null);
    if (["terrain", "objective"].includes(pen.kind)) pick(id);
  };

  /** A floor is seen where it hangs, not on the mat. A finger that just misses the piece means its edge. @param {Touch} touch */
  const aimed = ({ at, atHeight, reachIn }) => {
    if (pen?.kind !== "floor" || !piece) return at;
    const [spot, inside] = [atHeight(pen.z), nearestWithin(piece.footprint, atHeight(pen.z))];
    return distance(spot, inside) < reachIn ? inside : spot;
  };

  /** @param {Touch} touch */
  const tap = (touch) => {
    const [at, { reachIn, objective, terrain }] = [aimed(touch), touch];
    if (!pen) pick(objective ?? terrain ?? "");
    else if (!OUTLINES.includes(pen.kind) && pen.kind !== "wall") finish([at]);
    else if (points.length > 2 && distance(points[0], at) < reachIn && pen.kind !== "wall") finish();
    else setPoints([...points, at]);
  };

  /** @param {(at: Point) => Partial<State>} changesAt @returns {TableDrag} */
  const reshaping = (changesAt, z = 0) => ({
    move: ({ atHeight }) => setDraft(changesAt(atHeight(z))),
    drop: ({ atHeight }) => edit(changesAt(atHeight(z))).then(() => setDraft({})),
    cancel: () => setDraft({}),
  });

  /** @param {Touch} first @returns {TableDrag | undefined} */
  const grab = (first) => {
    const [from, { reachIn, objective }] = [aimed(first), first];
    if (pen) {
      if (!OUTLINES.includes(pen.kind) || points.length) return;
      const big = (/** @type {Point} */ to) =>
        Math.min(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])) > SMALLEST_SIDE_IN;
      return {
        move: (touch) => setPoints(rectangle(from, aimed(touch))),
        drop: async (touch) => {
          if (big(aimed(touch))) await finish(rectangle(from, aimed(touch)));
          setPoints([]);
        },
        cancel: () => setPoints([]),
      };
    }
    const outlines = piece ? [{ outline: piece.footprint, height: 0 }, ...(piece.floors ?? [])] : [];
    const corners = outlines.flatMap(({ outline, height }) => outline.map((point) => ({ point, height })));
    const corner = nearest(corners, ({ point, height }) => distance(point, first.atHeight(height)), reachIn);
    if (piece && corner) return reshaping((at) => changed(withCorner(piece, corner.point, at)), corner.height);
    if (objective)
      return reshaping(([x, y]) => ({ objectives: withChange(state.objectives, objective, { x, y, sigma: 0 }) }));
    if (piece && contains(piece.footprint, from)) {
      return reshaping((at) => changed(transformed(piece, ([x, y]) => [x + at[0] - from[0], y + at[1] - from[1]])));
    }
  };

  const shown = { ...state, ...draft };
  const draw = (/** @type {View} */ view) => {
    const handles = pen ? points.map(([x, y]) => [x, y, pen.z ?? 0]) : (byId(shown.terrain, picked)?.footprint ?? []);
    const floors = byId(shown.terrain, picked)?.floors ?? [];
    const closed = handles.length > 2 && pen?.kind !== "wall" ? [...handles, handles[0]] : handles;
    return html`${pen && html`<g class="shape line route"><path d=${linePath(view, closed)} /></g>`}
    ${handles.map(([x, y, z]) => html`<circle class="handle" transform="translate(${view.project(x, y, z)})" r=${7 * view.px} />`)}
    ${!pen && floors.flatMap(({ outline, height }) => outline.map(([x, y]) => html`<circle class="handle small" transform="translate(${view.project(x, y, height)})" r=${4.5 * view.px} />`))}
    ${
      handles.length < 7 &&
      handles
        .slice(1, 3)
        .map(
          (end, index) =>
            html`<${Label} view=${view} at=${middle([handles[index], end])}
              >${length(distance(handles[index], end), 1)}<//
            >`,
        )
    }`;
  };
  const enough = points.length >= (pen?.kind === "wall" ? 2 : 3);
  const back = points.length ? () => setPoints(points.slice(0, -1)) : null;
  return { shown, picked, pick, piece, pen, take, back, finish: enough ? () => finish() : null, tap, grab, draw };
}
