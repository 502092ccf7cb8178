/** A surface to pan, pinch, tap and drag on, with an optional picture under its SVG. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Icon } from "../ui/icons.js";
import { Loupe, Picture } from "./picture.js";
import { clamp, distance, middle } from "./shapes.js";

/** @import { Point } from "../lib/types.js" */

/**
 * @typedef {{move: (at: Point) => void, drop: (at: Point) => void, cancel: () => void}} Drag
 *
 * @typedef {object} StageProps Points are in the units of `bounds`; `px` is a screen pixel in those units.
 * @property {number[]} bounds x, y, width and height of what is shown before any zoom
 * @property {(px: number) => unknown} draw
 * @property {{source: string, bounds: number[]}} [picture]
 * @property {(at: Point, px: number) => void} [onTap]
 * @property {(at: Point, px: number) => Drag | null | undefined} [onGrab] without a drag, the stage pans
 * @property {boolean} [loupe] a finger aims under the magnifier, and taps where it lifts
 * @property {unknown} [children] controls that float over the stage
 */

const TAP_SLACK_PX = 7;
const MOST_ZOOM = 16;
const WHOLE = { zoom: 1, x: 0, y: 0 };

/** @param {StageProps} props */
export function Stage({ bounds, draw, picture, onTap, onGrab, loupe, children }) {
  const { ref: surface, size } = useSize();
  const [lens, setLens] = useState(WHOLE);
  const [aim, setAim] = useState(/** @type {Point | null} */ (null));
  const touch = useRef({
    fingers: /** @type {Map<number, Point>} */ (new Map()),
    start: /** @type {Point} */ ([0, 0]),
    mode: /** @type {"tap" | "pan" | "pinch" | Drag} */ ("tap"),
  }).current;

  useLayoutEffect(() => setLens(WHOLE), [bounds.map(Math.round).join()]);

  const wholePx = Math.max(bounds[2] / (size[0] || 1), bounds[3] / (size[1] || 1));
  const px = wholePx / lens.zoom;
  const left = bounds[0] + bounds[2] / 2 + lens.x - (size[0] * px) / 2;
  const top = bounds[1] + bounds[3] / 2 + lens.y - (size[1] * px) / 2;
  /** @param {Point} point @returns {Point} */
  const fromScreen = ([x, y]) => [left + x * px, top + y * px];
  /** @param {MouseEvent} event @returns {Point} */
  const where = (event) => {
    const box = /** @type {HTMLElement} */ (surface.current).getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  /** Zoom by `factor`, and bring what was under `from` to lie under `to`. */
  const shift = (/** @type {Point} */ from, /** @type {Point} */ to, factor = 1) =>
    setLens((last) => {
      const zoom = clamp(last.zoom * factor, 1, MOST_ZOOM);
      const [x, y] = [last.x, last.y].map((offset, axis) => {
        const moved = ((from[axis] - size[axis] / 2) / last.zoom - (to[axis] - size[axis] / 2) / zoom) * wholePx;
        const room = (bounds[2 + axis] / 2) * (1 - 1 / zoom ** 2);
        return clamp(offset + moved, -room, room);
      });
      return { zoom, x, y };
    });

  /** @param {PointerEvent} event */
  const press = (event) => {
    surface.current?.setPointerCapture(event.pointerId);
    touch.fingers.set(event.pointerId, where(event));
    if (touch.fingers.size > 1 && typeof touch.mode === "object") touch.mode.cancel();
    touch.mode = touch.fingers.size > 1 ? "pinch" : event.button ? "pan" : "tap";
    touch.start = where(event);
    setAim(loupe && touch.mode === "tap" ? touch.start : null);
  };
  /** @param {PointerEvent} event */
  const move = (event) => {
    const at = where(event);
    const last = touch.fingers.get(event.pointerId);
    if (loupe) setAim(last && (touch.mode === "pan" || touch.mode === "pinch") ? null : at);
    if (!last) return;
    const before = [...touch.fingers.values()];
    const after = [...touch.fingers.set(event.pointerId, at).values()];
    if (touch.mode === "tap" && distance(at, touch.start) > (loupe ? 1 : TAP_SLACK_PX)) {
      const aiming = loupe && (event.pointerType !== "mouse" || distance(at, touch.start) <= TAP_SLACK_PX);
      touch.mode = onGrab?.(fromScreen(touch.start), px) ?? (aiming ? "tap" : "pan");
    }
    if (typeof touch.mode === "object") touch.mode.move(fromScreen(at));
    else if (after.length > 1) {
      shift(middle(before), middle(after), distance(after[0], after[1]) / (distance(before[0], before[1]) || 1));
    } else if (touch.mode !== "tap") shift(last, at);
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!touch.fingers.delete(event.pointerId)) return;
    const lifted = event.type === "pointerup";
    if (typeof touch.mode === "object") lifted ? touch.mode.drop(fromScreen(where(event))) : touch.mode.cancel();
    else if (touch.mode === "tap" && lifted) onTap?.(fromScreen(where(event)), px);
    touch.mode = touch.fingers.size ? "pinch" : "tap";
    if (event.pointerType !== "mouse") setAim(null);
  };
  /** @param {WheelEvent} event */
  const wheel = (event) => {
    event.preventDefault();
    shift(where(event), where(event), Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)));
  };

  const [x0, y0, across, down] = picture?.bounds ?? bounds;
  const frame = { left: (x0 - left) / px, top: (y0 - top) / px, width: across / px, height: down / px };
  const canvas = surface.current?.querySelector("canvas");
  const share = aim && [(aim[0] - frame.left) / frame.width, (aim[1] - frame.top) / frame.height];
  return html`<section class="stage" style=${{ "--shape": bounds[2] / bounds[3] }}>
    <div
      ref=${surface}
      class="surface ${loupe ? "aiming" : ""}"
      onPointerDown=${press}
      onPointerMove=${move}
      onPointerUp=${release}
      onPointerCancel=${release}
      onPointerLeave=${() => setAim(null)}
      onWheel=${wheel}
      onClick=${() => {} /* or a touch near the edge is given to the nearest link */}
    >
      ${picture && size[0] > 0 && html`<${Picture} source=${picture.source} style=${frame} />`}
      <svg
        viewBox="${left} ${top} ${size[0] * px} ${size[1] * px}"
        role="img"
        aria-label=${say("The table", "La table")}
      >
        ${size[0] > 0 && draw(px)}
      </svg>
    </div>
    ${loupe && aim && canvas && html`<${Loupe} canvas=${canvas} share=${share} at=${aim} />`}
    ${
      lens.zoom > 1 &&
      html`<button
        class="floating"
        aria-label=${say("Show the whole table", "Voir toute la table")}
        onClick=${() => setLens(WHOLE)}
      >
        <${Icon} name="fit" />
      </button>`
    }
    ${children}
  </section>`;
}
