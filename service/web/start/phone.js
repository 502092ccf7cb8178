/** The two ways to play with a phone, as the computer offers them and as the phone does. */
import { useEffect, useState } from "preact/hooks";
import { useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { SnapButton } from "../phone/snap.js";
import { CertificateWarning } from "../phone/warning.js";
import { Card, hint, warning } from "../ui/controls.js";
import { go, Page } from "./frame.js";

/** @import { PhoneCode } from "../lib/openapi.js" */
/** @import { Snapshot } from "../lib/types.js" */

/** Go on to the mat as soon as any device gives a new picture. @param {Snapshot} live */
function useNewPicture({ camera: { state, source_count } }) {
  const shown = state === "live" && source_count;
  const [first] = useState(shown);
  useEffect(() => void (shown && shown !== first && go("start/mat")), [shown]);
}

const howToSnap = () =>
  say(
    "Hold the phone high, with the whole mat and its four edges in view. Later photos can be from anywhere.",
    "Tenez le téléphone bien haut, avec tout le tapis et ses quatre bords dans le champ. Les photos suivantes se prennent d'où vous voulez.",
  );

/** @param {{code: PhoneCode, title: string}} props */
const Code = ({ code, title }) => html`<a class="qr" href=${code.url}><img src=${code.qr_svg} alt=${title} /></a>`;

/** @param {{live: Snapshot}} props */
export function PhoneCodes({ live }) {
  const routes = useReply("GET phone", {}).value;
  useNewPicture(live);
  const [photos, video] = [say("Take photos", "Prendre des photos"), say("Live video", "Vidéo en direct")];
  const intro = say(
    "Join this computer's Wi-Fi, then scan a code with the phone's camera.",
    "Rejoignez le Wi-Fi de cet ordinateur, puis scannez un code avec le téléphone.",
  );
  return html`<${Page} title=${say("A phone", "Un téléphone")} intro=${routes?.snap ? intro : ""} back>
    ${
      routes &&
      !routes.snap &&
      warning(
        html`${say("Phones cannot reach this computer yet. Join the Wi-Fi, stop Tapeless, and start it again with", "Les téléphones ne peuvent pas encore joindre cet ordinateur. Rejoignez le Wi-Fi, arrêtez Tapeless et relancez-le avec")}${" "}
          <code>tapeless serve --lan</code>`,
      )
    }
    <div class="ways">
      <${Card} title=${photos}>
        ${routes?.snap && html`<${Code} code=${routes.snap} title=${photos} />`} ${hint(howToSnap())}
        <${SnapButton} anyTable>${say("Use a photo on this computer", "Utiliser une photo de cet ordinateur")}<//>
      <//>
      ${
        routes?.live &&
        html`<${Card} title=${video}>
          <${Code} code=${routes.live} title=${video} />
          <${CertificateWarning} host=${new URL(routes.live.url).hostname} />
        <//>`
      }
    </div>
  <//>`;
}

/** @param {{live: Snapshot}} props */
export function ThisPhone({ live }) {
  const { camera, game } = live;
  const port = useReply("GET phone", {}).value?.https_port;
  useNewPicture(live);
  const taken = (camera.optics && game.stage === "playing") || (camera.kind !== "photo" && camera.state === "live");
  useEffect(() => void (taken && location.replace("#start/mat")), [taken]);
  return html`<${Page} title=${say("Put the tape measure away", "Rangez votre mètre")} intro=${howToSnap()}>
    <${SnapButton} anyTable kind="primary large">${say("Snap the table", "Photographier la table")}<//>
    ${port && html`<a class="button" href="#start/live">${say("Clip this phone over the table instead", "Fixer plutôt ce téléphone au-dessus de la table")}</a>`}
    <a href="#table">${say("Go to the table", "Aller à la table")}</a>
  <//>`;
}

export function LiveFromHere() {
  const port = useReply("GET phone", {}).value?.https_port;
  return html`<${Page} title=${say("Live video", "Vidéo en direct")} back>
    <${CertificateWarning} host=${location.hostname} />
    ${port && html`<a class="button primary" href="https://${location.hostname}:${port}/phone/camera?start=1">${say("Continue", "Continuer")}</a>`}
  <//>`;
}
