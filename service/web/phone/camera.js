/** The page of a phone that hangs over the table. */
import { useEffect, useRef, useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Button, hint, warning } from "../ui/controls.js";
import { mount } from "../ui/page.js";
import { film, keepAwake } from "./filming.js";

function PhoneCamera() {
  const video = useRef(/** @type {HTMLVideoElement | null} */ (null));
  /** @type {import("./filming.js").Status} */
  const opening = { tone: "waiting", words: say("Allow the camera to start.", "Autorisez la caméra pour commencer.") };
  const [{ tone, words }, setStatus] = useState(opening);
  const [awake, setAwake] = useState(true);
  const start = (/** @type {boolean} */ claim) => {
    setStatus(opening);
    if (video.current) film(video.current, claim, setStatus);
  };
  useEffect(() => {
    // Only a fresh scan takes the table over. A tab that is opened again next week must not.
    const scanned = new URLSearchParams(location.search).has("start");
    history.replaceState(null, "", location.pathname);
    start(scanned);
  }, []);
  // Safari grants the lock more readily once the camera is running.
  useEffect(() => (tone === "stopped" ? undefined : keepAwake(setAwake)), [tone]);

  return html`<main class="filming" data-tone=${tone}>
    <video ref=${video} muted playsinline />
    <div class="stack">
      <h1 role="status">${words}</h1>
      ${
        tone === "stopped"
          ? html`<${Button} kind="primary" icon="camera" onClick=${() => start(true)}
              >${say("Use this phone as the camera", "Utiliser ce téléphone comme caméra")}<//
            >`
          : html`${hint(say("Fix the phone over the table, with all four corners in view, and plug it in. Leave this page open, and carry on at the computer or on another phone.", "Fixez le téléphone au-dessus de la table, les quatre coins dans le champ, et branchez-le. Laissez cette page ouverte, et continuez sur l'ordinateur ou un autre téléphone."))}
            ${!awake && warning(say("This browser will not keep the screen awake. Turn off the phone's auto-lock and battery saver.", "Ce navigateur ne garde pas l'écran allumé. Désactivez le verrouillage automatique et l'économie d'énergie."))}`
      }
    </div>
  </main>`;
}

mount(PhoneCamera);
