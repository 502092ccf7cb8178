/** The short way in: a camera, its mat, and then the table. Terrain and armies can wait. */
import { useEffect } from "preact/hooks";
import { announce, send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Button } from "../ui/controls.js";
import { go, Page } from "./frame.js";
import { MatStep } from "./mat.js";
import { LiveFromHere, PhoneCodes, ThisPhone } from "./phone.js";

/** @import { ScreenProps, Snapshot } from "../lib/types.js" */

/** Where the app opens when its address names no screen. @param {Snapshot} live */
export function firstScreen({ game, state, camera }) {
  if (game.stage !== "setup" || state.models.length || camera.tracking !== "off") return "#table";
  if (state.terrain.length || state.units.length || state.sides.some(({ zone }) => zone)) return "#setup";
  return camera.kind && camera.kind !== "phone" ? "#start/mat" : "#start";
}

/** @param {ScreenProps & {step?: string}} props */
export function Start({ live, about, step }) {
  const operator = about.role === "operator";
  if (step === "mat" && live.camera.kind) return html`<${MatStep} live=${live} />`;
  if (!operator) return step === "live" ? html`<${LiveFromHere} />` : html`<${ThisPhone} live=${live} />`;
  if (step === "phone") return html`<${PhoneCodes} live=${live} />`;
  return step === "webcam" ? html`<${Webcams} />` : html`<${Choices} live=${live} />`;
}

const Choice = ({ title, children, ...rest }) =>
  html`<${Button} kind="choice" ...${rest}><b>${title}</b><span class="hint">${children}</span><//>`;

/** @param {{live: Snapshot}} props */
function Choices({ live: { camera } }) {
  // A player's phone may not replace the host's camera, so the host lets go of it here.
  const phone = async () =>
    (!camera.kind || camera.kind === "photo" || (await send("DELETE camera"))) && go("start/phone");
  const none = async () => {
    if (!(await send("DELETE camera"))) return;
    go("table");
    announce(say("Tap + to put models on the map.", "Touchez + pour poser des figurines sur la carte."));
  };
  return html`<${Page}
    title=${say("Put the tape measure away", "Rangez votre mètre")}
    intro=${say("What will look at the table? Leave the models where they stand.", "Qu'est-ce qui va regarder la table ? Laissez les figurines où elles sont.")}
  >
    <div class="ways">
      <${Choice} icon="phone" title=${say("A phone", "Un téléphone")} onClick=${phone}>
        ${say("Take photos from where you stand, or clip it over the table. No app.", "Prenez des photos d'où vous êtes, ou fixez-le au-dessus de la table. Sans application.")}
      <//>
      <${Choice} icon="camera" title=${say("A webcam", "Une webcam")} onClick=${() => go("start/webcam")}>
        ${say("Hung above the table, it follows every move.", "Suspendue au-dessus de la table, elle suit chaque mouvement.")}
      <//>
      <${Choice} icon="table" title=${say("No camera", "Sans caméra")} onClick=${none}>
        ${say("Place the models on a map by hand.", "Placez les figurines à la main sur une carte.")}
      <//>
    </div>
    <a href="#setup">${say("Set everything up step by step", "Tout préparer pas à pas")}</a>
  <//>`;
}

function Webcams() {
  const { value: cameras } = useReply("GET cameras", {}, Math.floor(Date.now() / 2000));
  const connect = async (/** @type {string} */ source) =>
    (await send("PUT camera", { source })) && location.replace("#start/mat");
  const only = cameras?.length === 1 && cameras[0].source;
  useEffect(() => void (only && connect(only)), [only]);
  const intro = cameras?.length
    ? say("Which one looks at the table?", "Laquelle regarde la table ?")
    : cameras
      ? say("None is plugged in. It will show here when it is.", "Aucune n'est branchée. Elle apparaîtra ici.")
      : say("Looking…", "Recherche…");
  return html`<${Page} title=${say("A webcam", "Une webcam")} intro=${intro} back>
    ${cameras?.map(({ name, source }) => html`<${Button} icon="camera" onClick=${() => connect(source)}>${name}<//>`)}
    <a href="#setup/camera">${say("A network camera or a video file", "Une caméra réseau ou un fichier vidéo")}</a>
  <//>`;
}
