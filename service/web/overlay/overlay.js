/** A transparent browser source. The address says which parts it has: /overlay/score, or /overlay?show=score,map. */
import { render } from "preact";
import { useState } from "preact/hooks";
import { useTimeout, useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { preferences } from "../lib/words.js";
import { SheetImage, useScreen } from "./screen.js";

const LONGEST_DELAY_S = 60;

const query = new URLSearchParams(location.search);
const show = query.get("show") ?? location.pathname.split("/")[2] ?? "";
const delayS = parseFloat(query.get("delay") ?? "");
const options = {
  show,
  delay: delayS >= 0 ? Math.min(delayS, LONGEST_DELAY_S) : null,
  lang: query.has("lang") ? preferences.lang : null,
  unit: query.has("unit") ? preferences.unit : null,
};

function Overlay() {
  useWindowEvent("resize");
  const aspect = Math.min(10, Math.max(0.1, innerWidth / innerHeight || 16 / 9));
  const air = useScreen({ ...options, aspect });
  if (!air) return null;
  // A stream of the camera must be asked for again after a break, and when the camera is changed.
  const feed = `${air.connections}-${air.status.source}`;
  return html`<main data-connected=${air.connected}>
    ${show.split(",").includes("camera") && html`<${CameraPicture} feed=${feed} />`}
    <${SheetImage} air=${air} name="overlay" />
  </main>`;
}

/** @param {{feed: string}} props */
function CameraPicture({ feed }) {
  const [failures, setFailures] = useState(0);
  const [broken, setBroken] = useState(false);
  useTimeout(broken && 1000, () => (setFailures(failures + 1), setBroken(false)));
  const width = Math.round(innerWidth * devicePixelRatio) || 1920;
  const address = `/api/broadcast/camera.mjpg?width=${width}&again=${feed}-${failures}`;
  return !broken && html`<img alt="" src=${address} onError=${() => setBroken(true)} />`;
}

// Browsers allow one at 127.0.0.1, and not at a network address.
navigator.serviceWorker?.register("/overlay-waiting.js", { scope: "/overlay" }).catch(console.warn);
render(html`<${Overlay} />`, document.body);
