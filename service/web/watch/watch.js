/** The spectator's page. It only listens. */
import { useState } from "preact/hooks";
import { useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { preferences, say } from "../lib/words.js";
import { Groups, SheetImage, useScreen } from "../overlay/screen.js";
import { Stage } from "../table/stage.js";
import { Segments } from "../ui/controls.js";
import { Connecting, mount } from "../ui/page.js";

const NARROW = "(max-width: 820px) and (orientation: portrait)";

function Spectator() {
  // It opens on the map, which costs a phone next to no data.
  const [camera, setCamera] = useState(false);
  useWindowEvent("resize");
  const narrow = matchMedia(NARROW).matches;
  const air = useScreen({ page: "watch", lang: preferences.lang, unit: preferences.unit, narrow, camera });
  if (!air) return html`<${Connecting} />`;
  const { calibrated } = air.status;
  const bounds = [0, 0, ...air.sheets.table.size];
  const looks = [
    [false, say("Map", "Carte")],
    [true, say("Camera", "Caméra")],
  ];
  return html`<main class="stand">
    ${!air.connected && html`<p class="trouble" role="status">${say("Reconnecting…", "Reconnexion…")}</p>`}
    <header><${SheetImage} air=${air} name="score" /></header>
    <${Stage}
      bounds=${bounds}
      picture=${calibrated && camera ? { source: "live", bounds } : undefined}
      draw=${() => html`<${Groups} air=${air} name="table" />`}
    >
      ${calibrated && html`<div class="stage-bar"><${Segments} options=${looks} value=${camera} onChange=${setCamera} /></div>`}
    <//>
    <aside><${SheetImage} air=${air} name="news" /></aside>
  </main>`;
}

mount(Spectator);
