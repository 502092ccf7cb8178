/** Choosing where pictures come from, and taking the picture of the empty mat. */
import { useState } from "preact/hooks";
import { announce, send, useReply } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { useCounter } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { number, said, say } from "../lib/words.js";
import { onTable } from "../table/shapes.js";
import { Stage } from "../table/stage.js";
import { pictureBounds } from "../table/view.js";
import { cameraState } from "../ui/camera-state.js";
import { Button, Card, FileButton, hint, warning } from "../ui/controls.js";
import { Select, TextField } from "../ui/fields.js";
import { Blank, goTo, Step } from "./frame.js";

/** @import { Camera, ScreenProps } from "../lib/types.js" */

const AIMING_MARGIN = 0.06;

/** @param {{camera: Camera, draw?: (px: number) => unknown} & Record<string, unknown>} props */
export function CameraStage({ camera, draw = () => null, ...gestures }) {
  if (camera.size_px && camera.frame_age_s !== null) {
    const bounds = pictureBounds(camera.size_px);
    // A corner may lie at the picture's very edge, and a finger there must be clear of the links round the stage.
    const room = gestures.loupe ? AIMING_MARGIN * Math.max(...camera.size_px) : 0;
    const shown = bounds.map((side, index) => side + (index < 2 ? -room : 2 * room));
    return html`<${Stage} bounds=${shown} picture=${{ source: "live", bounds }} draw=${draw} ...${gestures} />`;
  }
  if (camera.kind)
    return html`<${Blank} title=${cameraState(camera)[1]}
      >${camera.message_text ? said(camera.message_text) : camera.name}<//
    >`;
  return html`<${Blank} title=${say("Put the tape measure away", "Rangez votre mètre")}>
    ${say("Hang a camera above the table so that it sees all four corners. Tapeless finds the models, measures and keeps score. You can also play without one.", "Suspendez une caméra qui voie les quatre coins de la table. Tapeless trouve les figurines, mesure et tient le score. Vous pouvez aussi jouer sans.")}
  <//>`;
}

/** @param {ScreenProps} props */
export function CameraStep({ live, about }) {
  const { camera } = live;
  const [, changeCalibration] = useDraft("calibration", {});
  const upload = async (/** @type {File} */ file, same = false) => {
    const done = await send("POST camera/photo", file, { name: file.name, same_position: same });
    // A phone may give every photo the same name.
    if (done && !same) changeCalibration((draft) => ({ ...draft, source: null }));
  };
  const details = [
    camera.size_px?.join(" × "),
    camera.kind !== "photo" &&
      camera.fps &&
      say("{n} pictures a second", "{n} images par seconde", { n: number(camera.fps, 0) }),
  ];
  const withoutCamera = async () => (await send("DELETE camera")) && goTo("terrain");
  const operator = about.role === "operator";
  return html`<${Step}
    live=${live}
    name="camera"
    intro=${say("Where do the pictures come from?", "D'où viennent les images ?")}
    stage=${html`<${CameraStage} camera=${camera} />`}
  >
    ${
      camera.kind &&
      html`<${Card} title=${camera.name}>
        ${hint(details.filter(Boolean).join(" · ") || cameraState(camera)[1])}
        ${operator && camera.kind === "camera" && html`<${Mode} camera=${camera} />`}
        ${
          camera.kind === "photo" &&
          camera.optics &&
          html`<${FileButton} accept="image/*" onFile=${(file) => upload(file, true)}
            >${say("Next photo, same position", "Photo suivante, même position")}<//
          >`
        }
      <//>`
    }
    ${operator ? html`<${Sources} />` : hint(say("A camera is chosen on the computer that runs Tapeless.", "La caméra se choisit sur l'ordinateur où tourne Tapeless."))}
    <${Card} title=${say("No webcam?", "Pas de webcam ?")}>
      <div class="row">
        <a class="button" href=${operator ? "#start/phone" : "#start"}
          >${say("Use a phone", "Utiliser un téléphone")}</a
        >
        ${(operator || !camera.kind || camera.kind === "photo") && html`<${FileButton} accept="image/*" onFile=${upload}>${say("Upload a photo", "Envoyer une photo")}<//>`}
        ${operator && html`<${Button} onClick=${withoutCamera}>${say("Play without a camera", "Jouer sans caméra")}<//>`}
      </div>
    <//>
  <//>`;
}

/** @param {{camera: Camera}} props */
function Mode({ camera }) {
  const [round, askAgain] = useCounter();
  const { value: mode } = useReply("GET camera/mode", {}, `${camera.name} ${round}`);
  if (!mode) return null;
  const options = [[null, say("Automatic", "Automatique")], ...mode.sizes_px.map((size) => [size, size.join(" × ")])];
  const declined = mode.size_px && camera.size_px && String(mode.size_px) !== String(camera.size_px);
  return html`<${Select}
      title=${say("Picture size", "Taille de l'image")}
      options=${options}
      value=${mode.size_px}
      onChange=${(size) => send("PUT camera/mode", { size_px: size }).then(askAgain)}
    />
    ${declined && hint(say("The camera lacks that size, and gives its nearest.", "La caméra n'a pas cette taille, et donne la plus proche."))}
    ${mode.note && hint(said(mode.note))}`;
}

function Sources() {
  const [round, lookAgain] = useCounter();
  const [address, setAddress] = useState(""); // no draft: it may hold a password
  const { value: cameras } = useReply("GET cameras", {}, round);
  const connect = (/** @type {string} */ source) => send("PUT camera", { source });
  const submit = async (event) => {
    event.preventDefault();
    if (await connect(event.currentTarget.querySelector("input").value)) setAddress("");
  };
  const again = html`<${Button} kind="chip" onClick=${lookAgain}>${say("Look again", "Actualiser")}<//>`;
  return html`<${Card} title=${say("USB camera", "Caméra USB")} aside=${again}>
      ${cameras?.map(({ name, source }) => html`<${Button} icon="camera" onClick=${() => connect(source)}>${name}<//>`)}
      ${!cameras?.length && hint(cameras ? say("None is plugged in.", "Aucune n'est branchée.") : say("Looking…", "Recherche…"))}
    <//>
    <${Card} title=${say("Network camera or video file", "Caméra réseau ou fichier vidéo")}>
      <form class="row" onSubmit=${submit}>
        <${TextField}
          bare
          title=${say("Address or path", "Adresse ou chemin")}
          maxlength="2000"
          placeholder="rtsp://…  http://…  game.mp4"
          value=${address}
          onChange=${setAddress}
        />
        <button class="button" style="flex: none">${say("Connect", "Connecter")}</button>
      </form>
    <//>`;
}

/** @param {ScreenProps} props */
export function MatStep({ live }) {
  const { camera } = live;
  const taken = camera.pictures.includes("empty");
  const seen = camera.optics ? live.state.models.filter(onTable).length : 0;
  const take = async () =>
    (await send("PUT pictures/{name}", null, { name: "empty" })) &&
    announce(say("The picture is saved.", "L'image est enregistrée."));
  const intro = say(
    "Clear the table, stand back and take a picture. It helps the camera tell the mat's print from what stands on it.",
    "Videz la table, reculez et prenez une image. Elle aide la caméra à distinguer le motif du tapis de ce qui est posé dessus.",
  );
  return html`<${Step} live=${live} name="mat" intro=${intro} stage=${html`<${CameraStage} camera=${camera} />`}>
    ${!camera.optics && warning(say("This needs a calibrated camera.", "Il faut une caméra étalonnée."))}
    ${seen > 0 && warning(say("The camera sees models on the table: {n}. Whatever is in this picture is ignored afterwards.", "La caméra voit des figurines sur la table : {n}. Tout ce qui figure sur cette image sera ignoré ensuite.", { n: seen }))}
    <${Button} kind=${taken || seen ? "" : "primary"} icon="camera" disabled=${!camera.optics} onClick=${take}>
      ${taken ? say("Take it again", "La reprendre") : say("The mat is empty: take the picture", "Le tapis est vide : prendre l'image")}
    <//>
    ${
      taken
        ? html`<${Button} icon="trash" onClick=${() => send("DELETE pictures/{name}", null, { name: "empty" })}
            >${say("Forget the picture", "Oublier l'image")}<//
          >`
        : hint(
            say(
              "Is the table already set? Skip this: Tapeless works without it.",
              "La table est déjà prête ? Passez : Tapeless fonctionne sans.",
            ),
          )
    }
  <//>`;
}
