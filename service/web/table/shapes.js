/** Outlines and hit tests, for drawing and tapping only: every verdict comes from the server. */

/** @import { Miniature, Point } from "../lib/types.js" */

export const MM_PER_INCH = 25.4;

/** @param {number} x @param {number} y @param {number} long the semi-axes @returns {Point[]} */
export function ellipse(x, y, long, short = long, angleDeg = 0) {
  const turn = turnedAbout([x, y], angleDeg);
  const count = long > 1.5 ? 96 : 32;
  return Array.from({ length: count }, (_, index) => {
    const radians = (2 * Math.PI * index) / count;
    return turn([x + long * Math.cos(radians), y + short * Math.sin(radians)]);
  });
}

/** @param {number} x @param {number} y @param {number} long half its sides @param {number} short @returns {Point[]} */
function turnedRectangle(x, y, long, short, angleDeg = 0) {
  return rectangle([x - long, y - short], [x + long, y + short]).map(turnedAbout([x, y], angleDeg));
}

/** @param {Miniature} model @returns {Point[]} */
export function baseOutline(model, growIn = 0) {
  if (model.hull) {
    return model.hull.map(([x, y]) => {
      const stretch = 1 + growIn / (distance([x, y], [model.x, model.y]) || 1);
      return [model.x + (x - model.x) * stretch, model.y + (y - model.y) * stretch];
    });
  }
  const [long, short = long] = (model.base_mm ?? [32]).map((mm) => mm / MM_PER_INCH / 2 + growIn);
  const shape = model.base_shape === "rectangle" ? turnedRectangle : ellipse;
  return shape(model.x, model.y, long, short, model.angle);
}

/** @param {Point} from @param {Point} to opposite corners @returns {Point[]} */
export const rectangle = ([x0, y0], [x1, y1]) => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number[][]} points @returns {Point} */
export const middle = (points) => [
  points.reduce((sum, point) => sum + point[0], 0) / points.length,
  points.reduce((sum, point) => sum + point[1], 0) / points.length,
];

/** @param {Point[]} points @param {number} dx @param {number} dy @returns {Point[]} */
export const shifted = (points, dx, dy) => points.map(([x, y]) => [x + dx, y + dy]);

/** Degrees run from +x towards +y. @param {number[]} centre @param {number} degrees @returns {(point: Point) => Point} */
export function turnedAbout([cx, cy], degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return ([x, y]) => [cx + (x - cx) * cos - (y - cy) * sin, cy + (x - cx) * sin + (y - cy) * cos];
}

/** @param {Point[]} polygon @param {Point} point */
export function contains(polygon, [x, y]) {
  const crossings = polygon.filter(([x1, y1], index) => {
    const [x0, y0] = polygon[(index || polygon.length) - 1];
    return y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  });
  return crossings.length % 2 === 1;
}

/** The point itself if it is in the polygon, or else the nearest on its edge. @param {Point[]} polygon @param {Point} point @returns {Point} */
export function nearestWithin(polygon, point) {
  if (contains(polygon, point)) return point;
  const feet = polygon.map(([x1, y1], index) => {
    const [x0, y0] = polygon[(index || polygon.length) - 1];
    const along = ((point[0] - x0) * (x1 - x0) + (point[1] - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
    const share = clamp(along, 0, 1);
    return /** @type {Point} */ ([x0 + (x1 - x0) * share, y0 + (y1 - y0) * share]);
  });
  return nearest(feet, (foot) => distance(foot, point), Infinity) ?? point;
}

/**
 * @template T
 * @param {T[]} things @param {(thing: T) => number} howFar @param {number} reach
 * @returns {T | undefined} the nearest within reach
 */
export function nearest(things, howFar, reach) {
  return things.filter((thing) => howFar(thing) <= reach).sort((a, b) => howFar(a) - howFar(b))[0];
}

/** @param {Miniature} model */
export const onTable = (model) => !["dead", "reserve", "embarked"].includes(model.status);
