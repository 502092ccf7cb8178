/** The addresses to give OBS and the spectators, and the files for afterwards. */
import { announce, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Button, Card, Download, hint } from "../ui/controls.js";
import { Icon } from "../ui/icons.js";

/** @import { Air } from "../overlay/screen.js" */

/** Over plain HTTP a page has no clipboard, except by copying what is selected. @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (!copied)
      return announce(say("Select the address and copy it.", "Sélectionnez l’adresse et copiez-la."), "fault");
  }
  announce(say("Address copied.", "Adresse copiée."));
}

/** @param {{name: string, address: string, loader?: string}} props */
function Address({ name, address, loader }) {
  const title = `${say("Loader file", "Fichier de chargement")} · ${name}`;
  return html`<li>
    <span>${name}<small class="clipped">${address}</small></span>
    <${Button} kind="chip" aria-label=${`${say("Copy", "Copier")} · ${name}`} onClick=${() => copy(address)}>
      ${say("Copy", "Copier")}
    <//>
    ${
      loader &&
      html`<a class="button square quiet" href="/api/broadcast/loader/${loader}" download title=${title}>
        <${Icon} name="download" />
      </a>`
    }
  </li>`;
}

/** @param {{air: Air}} props */
export function Sources({ air }) {
  const { value: where } = useReply("GET broadcast/addresses", {}, air.connected);
  if (!where) return null;
  const address = (/** @type {string} */ path) =>
    where.origin + path + (where.token ? `${path.includes("?") ? "&" : "?"}token=${where.token}` : "");
  const sources = {
    overlay: say("Everything but the map", "Tout sauf la carte"),
    table: say("Rings on the table", "Cercles sur la table"),
    score: say("Score bar", "Bandeau de score"),
    objectives: say("Objective status", "État des objectifs"),
    map: say("Mini-map", "Mini-carte"),
    ticker: say("Ticker", "Fil d’actualité"),
    summary: say("Round summary", "Bilan du round"),
    hall: say("Around the hall", "Dans la salle"),
    camera: say("Camera", "Caméra"),
  };
  return html`
    <${Card} title=${say("Browser sources", "Sources navigateur")}>
      ${hint(
        say(
          "Give each the size of your canvas, such as 1920 × 1080. If OBS may start before Tapeless, download the loader and choose it as the source’s local file.",
          "Donnez à chacune la taille de votre toile, par exemple 1920 × 1080. Si OBS peut démarrer avant Tapeless, téléchargez le fichier de chargement et choisissez-le comme fichier local.",
        ),
      )}
      <ul class="list addresses">
        ${Object.entries(sources).map(([key, name]) => {
          const path = key === "overlay" ? "/overlay" : `/overlay/${key}`;
          return html`<${Address} name=${name} address=${address(path)} loader=${key} />`;
        })}
      </ul>
    <//>
    <${Card} title=${say("Media sources (MJPEG)", "Sources média (MJPEG)")}>
      <ul class="list addresses">
        <${Address} name=${say("Clean camera", "Caméra seule")} address=${address("/api/broadcast/camera.mjpg")} />
        <${Address}
          name=${say("Camera with rings", "Caméra avec les cercles")}
          address=${address("/api/broadcast/camera.mjpg?layer=true")}
        />
      </ul>
    <//>
    <${Card} title=${say("Spectators", "Spectateurs")}>
      <ul class="list addresses">
        <${Address} name=${say("Spectator’s page", "Page des spectateurs")} address=${where.watch} />
      </ul>
      ${
        where.watch_qr
          ? html`<a class="qr" href=${where.watch}><img src=${where.watch_qr} alt="QR" /></a>`
          : html`<p class="hint">
              ${say("For phones, start Tapeless with ", "Pour les téléphones, lancez Tapeless avec ")}<code>--lan</code>
            </p>`
      }
    <//>
    <${Card} title=${say("For tapeless render", "Pour tapeless render")}>
      <div class="row">
        <${Download} href="/api/game/export">${say("Game", "Partie")}<//>
        <${Download} href="/api/broadcast/cues.jsonl">${say("Cues", "Conduite")}<//>
        ${air.status.calibrated && html`<${Download} href="/api/broadcast/calibration.json">${say("Calibration", "Calibrage")}<//>`}
      </div>
    <//>
  `;
}
