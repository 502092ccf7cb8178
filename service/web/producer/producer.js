/** The producer's desk: a preview to draw on, and the controls. Each is a call under /api/broadcast. */
import { useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { useFeed } from "../lib/feed.js";
import { html } from "../lib/html.js";
import { said, say } from "../lib/words.js";
import { useScreen } from "../overlay/screen.js";
import { cameraState, Trouble } from "../ui/camera-state.js";
import { Button, Card, hint, Segments, Toast } from "../ui/controls.js";
import { NumberField, Toggle } from "../ui/fields.js";
import { Connecting, mount } from "../ui/page.js";
import { Preview } from "./preview.js";
import { Sources } from "./sources.js";

/** @import { Desk, SettingsChanges } from "../lib/openapi.js" */

const change = (/** @type {SettingsChanges} */ changes) => send("PATCH broadcast", changes);

function Producer() {
  const air = useScreen({ page: "producer" });
  const { message: live, connected } = useFeed("game");
  const desk = air?.status.desk;
  const [tab, setTab] = useState("air");
  if (!desk || !live) return html`<${Connecting} />`;
  const tabs = [
    ["air", say("On air", "À l’antenne")],
    ["look", say("Look", "Style")],
    ["sources", "Sources"],
  ];
  const Shown = { air: Elements, look: Looks, sources: Sources }[tab];
  const [tone, cameraWords] = cameraState(live.camera);
  return html`
    <header class="top">
      <a class="brand" href="/"><img src="/web/icon.svg" alt="" />Tapeless</a>
      <span class="tag">${say("Producer", "Régie")}</span>
      <a class="camera-badge ${tone}" href="/#setup/camera"><i />${cameraWords}</a>
    </header>
    <${Trouble} live=${live} connected=${connected} player=${false} />
    <main class="screen desk">
      <${Preview} filmed=${live.camera.state !== "none"} desk=${desk} />
      <aside class="panel">
        <${Segments} options=${tabs} value=${tab} onChange=${setTab} />
        <div class="stack"><${Shown} air=${air} desk=${desk} /></div>
      </aside>
    </main>
    <${Toast} />
  `;
}

/** @param {{desk: Desk}} props */
function Elements({ desk }) {
  const switches = (/** @type {boolean} */ onTable) =>
    html`<div class="switches">
      ${desk.switches
        .filter(({ on_table }) => on_table === onTable)
        .map(({ name, title }) => {
          const flip = (/** @type {boolean} */ on) =>
            send(`POST broadcast/${on ? "show" : "hide"}/{element}`, null, { element: name });
          return html`<${Toggle}
            title=${said(title)}
            value=${!desk.settings.hidden.includes(name)}
            onChange=${flip}
          />`;
        })}
    </div>`;
  return html`
    <div class="row">
      <${Button} kind="primary" icon="play" onClick=${() => send("POST broadcast/replay")}>
        ${say("Replay last move", "Revoir le déplacement")}
      <//>
      <${Button} disabled=${!desk.has_summary} onClick=${() => send("POST broadcast/summary")}>
        ${say("Recall summary", "Revoir le bilan")}
      <//>
    </div>
    <${Card} title=${say("Panels", "Panneaux")}>${switches(false)}<//>
    <${Card} title=${say("On the table", "Sur la table")}>${switches(true)}<//>
  `;
}

/** @param {{desk: Desk}} props */
function Looks({ desk: { settings, colours, sides } }) {
  const choice = (/** @type {keyof SettingsChanges} */ key, /** @type {Record<string, string>} */ options) =>
    html`<${Segments}
      options=${Object.entries(options)}
      value=${settings[key]}
      onChange=${(value) => change({ [key]: value })}
    />`;
  const recolour = (/** @type {number} */ place, /** @type {string} */ colour) =>
    change({ colours: colours.map((old, index) => (index === place ? colour : old)) });
  return html`
    <${Card} title=${say("Theme", "Thème")}>
      ${choice("theme", { night: say("Night", "Nuit"), day: say("Day", "Jour"), brass: say("Brass", "Laiton") })}
    <//>
    <${Card} title=${say("Colours", "Couleurs")}>
      ${sides
        .slice(0, colours.length)
        .map(
          (name, place) =>
            html`<${Colour} name=${name} value=${colours[place]} onChange=${(colour) => recolour(place, colour)} />`,
        )}
      ${hint(say("A colour too like that of a side above is replaced.", "Une couleur trop proche de celle d’un camp précédent est remplacée."))}
    <//>
    <${Card} title=${say("Words on air", "Textes à l’antenne")}>
      ${choice("language", { en: "English", fr: "Français" })}
      ${choice("unit", { in: say("Inches", "Pouces"), cm: say("Centimetres", "Centimètres") })}
    <//>
    <${Card} title=${say("Delay", "Retard")}>
      <${NumberField}
        title=${say("Hold the overlays back, to match a late picture", "Retarder l’habillage, si l’image arrive tard")}
        suffix="s"
        value=${settings.delay_s}
        onChange=${(seconds) => change({ delay_s: seconds ?? 0 })}
      />
    <//>
  `;
}

/** The choice in progress is kept here, since the page redraws under the open picker. */
function Colour({ name, value, onChange }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  return html`<label class="colour">
    <span>${name}</span>
    <input
      type="color"
      value=${draft ?? value}
      onInput=${(event) => setDraft(event.currentTarget.value)}
      onChange=${(event) => onChange(event.currentTarget.value).then(() => setDraft(null))}
    />
  </label>`;
}

mount(Producer);
