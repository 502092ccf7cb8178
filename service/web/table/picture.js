/** The camera's picture on a canvas. A frame is asked for only when the last is drawn, so a slow phone lags nobody. */
import { useEffect, useRef } from "preact/hooks";
import { pause } from "../lib/hooks.js";
import { html } from "../lib/html.js";

/**
 * @param {HTMLCanvasElement} canvas @param {Response} response
 */
async function paint(canvas, response) {
  const bitmap = await createImageBitmap(await response.blob());
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  }
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  canvas.dataset.painted = "true";
  bitmap.close();
}

/**
 * @param {{source: string, style: object}} props `source` is "live" or the address of a still picture
 */
export function Picture({ source, style }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const stop = new AbortController();
    const show = async (/** @type {HTMLCanvasElement} */ target) => {
      let shown = "";
      while (!stop.signal.aborted) {
        const width = Math.ceil(target.getBoundingClientRect().width * devicePixelRatio) || 960;
        const address = source === "live" ? `/api/camera/frame.jpg?width=${width}&after=${shown}` : source;
        try {
          const response = await fetch(address, { signal: stop.signal });
          if (response.status === 200) {
            await paint(target, response);
            shown = response.headers.get("x-frame") ?? "";
          }
          if (source !== "live") return;
          await pause(response.ok ? 70 : 700);
        } catch {
          await pause(700);
        }
        while (document.hidden && !stop.signal.aborted) await pause(300);
      }
    };
    if (canvas.current) show(canvas.current);
    return () => stop.abort();
  }, [source]);
  return html`<canvas ref=${canvas} class="picture" style=${style} />`;
}

const LOUPE_PX = 132;
const LOUPE_POWER = 6;

/**
 * A magnifier beside the finger, never under it.
 * @param {{canvas: HTMLCanvasElement, share: number[], at: number[]}} props `share` is the spot, 0 to 1 across
 */
export function Loupe({ canvas, share, at }) {
  const glass = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const pen = glass.current?.getContext("2d");
    const span = Math.max(12, ((LOUPE_PX / LOUPE_POWER) * canvas.width) / Math.max(canvas.clientWidth, 700));
    const [x, y] = [share[0] * canvas.width - span / 2, share[1] * canvas.height - span / 2];
    pen?.clearRect(0, 0, 2 * LOUPE_PX, 2 * LOUPE_PX);
    pen?.drawImage(canvas, x, y, span, span, 0, 0, 2 * LOUPE_PX, 2 * LOUPE_PX);
  });
  const left = at[0] > LOUPE_PX + 40 ? at[0] - LOUPE_PX - 32 : at[0] + 32;
  const top = at[1] > LOUPE_PX + 40 ? at[1] - LOUPE_PX - 32 : at[1] + 32;
  return html`<div class="loupe" style=${{ left, top, width: LOUPE_PX, height: LOUPE_PX }}>
    <canvas ref=${glass} width=${2 * LOUPE_PX} height=${2 * LOUPE_PX} />
  </div>`;
}
