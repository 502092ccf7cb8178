/** Following the server's display lists, and showing them. They arrive as SVG: see service/broadcast/screens.py. */
import { h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { follow } from "../lib/feed.js";
import { useCounter, useTimeout } from "../lib/hooks.js";
import { html } from "../lib/html.js";

/**
 * @import { OnAirStatus, ScreenUpdate, Sheet } from "../lib/openapi.js"
 *
 * @typedef {object} Air
 * @property {OnAirStatus} status
 * @property {Record<string, Sheet>} sheets
 * @property {Map<string, unknown>} groups
 * @property {boolean} connected
 * @property {number} connections
 */

const LEAVING_MS = 300;

/** @param {Record<string, unknown>} options those that are null are left out @returns {Air | null} */
export function useScreen(options) {
  const [air, setAir] = useState(/** @type {Air | null} */ (null));
  const given = Object.entries(options).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  const query = String(new URLSearchParams(given));
  useEffect(() => {
    const receive = (/** @type {ScreenUpdate} */ update) => setAir((last) => updated(last, update));
    return follow(`broadcast/live?${query}`, receive, () => setAir((last) => last && { ...last, connected: false }));
  }, [query]);
  return air;
}

/** @param {Air | null} last @param {ScreenUpdate} update @returns {Air} */
function updated(last, update) {
  const status = /** @type {OnAirStatus} */ (update.status ?? last?.status);
  if (last && last.status.release !== status.release) location.reload();
  const sheets = { ...last?.sheets, ...update.sheets };
  const group = (/** @type {string} */ key) => {
    if (!update.groups[key]) return last?.groups.get(key);
    const parsed = new DOMParser().parseFromString(`<svg>${update.groups[key]}</svg>`, "text/html");
    return toVNode(parsed.body.children[0].children[0]);
  };
  const groups = new Map(Object.values(sheets).flatMap(({ keys }) => keys.map((key) => [key, group(key)])));
  return { status, sheets, groups, connected: true, connections: (last?.connections ?? 0) + Number(!last?.connected) };
}

/** Preact then changes the elements in place, so that CSS can animate them. @param {Element} element */
function toVNode(element) {
  const attributes = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  const children = element.children.length ? [...element.children].map(toVNode) : element.textContent;
  return h(element.localName, { ...attributes, key: attributes["data-key"] }, children);
}

/** A sheet's groups. One that has gone stays a moment, to fade. @param {{air: Air, name: string}} props */
export function Groups({ air, name }) {
  const shown = useRef(/** @type {{key: string, node: unknown, goneAtMs?: number}[]} */ ([]));
  const [, redraw] = useCounter();
  const next = /** @type {typeof shown.current} */ (
    air.sheets[name].keys.map((key) => ({ key, node: air.groups.get(key) }))
  );
  shown.current.forEach(({ key, node, goneAtMs = performance.now() }, index) => {
    if (!air.groups.has(key) && performance.now() - goneAtMs < LEAVING_MS)
      next.splice(index, 0, { key, node, goneAtMs });
  });
  shown.current = next;
  useTimeout(next.some((each) => "goneAtMs" in each) && LEAVING_MS, redraw, next);
  return html`<g class="sheet">
    ${next.map((each) => html`<g key=${each.key} class=${"goneAtMs" in each ? "leaving" : ""}>${each.node}</g>`)}
  </g>`;
}

/** @param {{air: Air, name: string}} props */
export const SheetImage = ({ air, name }) =>
  html`<svg data-sheet=${name} viewBox="0 0 ${air.sheets[name].size.join(" ")}">
    <${Groups} air=${air} name=${name} />
  </svg>`;
