/** How the camera is doing: a badge that is always there, and a banner when something is wrong. */
import { send } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { number, said, say } from "../lib/words.js";
import { Button } from "./controls.js";
import { Icon } from "./icons.js";

/** @import { Camera, Snapshot } from "../lib/types.js" */

/** @param {Camera} camera @returns {[tone: string, words: string]} */
export function cameraState(camera) {
  /** @type {Record<string, string>} */
  const faults = {
    stalled: say("Stalled", "Bloquée"),
    reconnecting: say("Reconnecting", "Reconnexion"),
    black: say("Black picture", "Image noire"),
    frozen: say("Frozen", "Figée"),
    ended: say("Ended", "Terminée"),
  };
  if (faults[camera.state]) return ["bad", faults[camera.state]];
  if (camera.state === "opening") return ["waiting", say("Opening…", "Ouverture…")];
  if (camera.state !== "live") return ["off", say("No camera", "Sans caméra")];
  if (camera.tracking === "bumped" || camera.tracking === "lost")
    return ["bad", say("Camera moved", "Caméra déplacée")];
  if (camera.doubted) return ["bad", say("Check the grid", "Vérifier la grille")];
  if (!camera.optics) return ["waiting", say("Not calibrated", "Non étalonnée")];
  if (camera.tracking === "off") return ["waiting", say("Not following", "Sans suivi")];
  if (camera.tracking !== "ok") return ["waiting", say("Looking…", "Recherche…")];
  return ["good", camera.kind === "photo" ? say("Photo", "Prête") : say("Live", "En direct")];
}

/** @param {{camera: Camera}} props */
export function CameraBadge({ camera }) {
  const [tone, words] = cameraState(camera);
  const age = camera.kind === "photo" ? null : camera.frame_age_s;
  return html`<a class="camera-badge ${tone}" href="#setup/camera">
    <i />${words}
    ${age !== null && html`<small title=${say("Age of the newest picture", "Âge de la dernière image")}>${`${number(age, age < 10 ? 1 : 0)} s`}</small>`}
  </a>`;
}

/** The doubt on the table's size, until a player says that the size is right. @param {Snapshot} live */
export function useSizeDoubt({ size_doubt, state: { table } }) {
  const [vouched, vouch] = useDraft(`size ${table.width} ${table.depth}`, false);
  return /** @type {const} */ ([vouched ? null : size_doubt, () => vouch(true)]);
}

/** @param {{live: Snapshot, connected: boolean, player: boolean}} props */
export function Trouble({ live, connected, player }) {
  const { camera, notice_text, game, game_id, off_camera } = live;
  const [sizeDoubt] = useSizeDoubt(live);
  const mend = (/** @type {string} */ words) => player && html`<a href="#setup/calibration">${words}</a>`;
  const follow = () => send("POST games/{game_id}/follow", null, { game_id });
  const unfollowed = html`${say("The camera is not following this saved game. Its models are where they were left.", "La caméra ne suit pas cette partie enregistrée. Ses figurines sont là où on les a laissées.")}${" "}
  ${player && html`<${Button} kind="chip" onClick=${follow}>${say("This is its table: follow it", "C'est sa table : la suivre")}<//>`}`;
  const lost = html`${say("The camera moved and could not find the table again. Verdicts are paused.", "La caméra a bougé et n'a pas retrouvé la table. Les verdicts sont suspendus.")}${" "}
  ${mend(say("Calibrate again", "Étalonner à nouveau"))}`;
  const doubted = html`${say("The table looks different from when the camera was calibrated. Verdicts are paused.", "La table a changé d'aspect depuis l'étalonnage de la caméra. Les verdicts sont suspendus.")}${" "}
  ${mend(say("Check the grid", "Vérifier la grille"))}`;
  const misfit = html`${say("The bases do not suit the table's size.", "Les socles ne vont pas avec la taille de la table.")}${" "}
  ${mend(say("Check it", "La vérifier"))}`;
  const paused = html`${say("The video is paused.", "La vidéo est en pause.")}${" "}
  ${player && html`<${Button} kind="chip" onClick=${() => send("PUT camera/playback", { paused: false })}>${say("Play on", "Reprendre")}<//>`}`;
  const trouble =
    (!connected &&
      say(
        "Connection lost. Reconnecting… Nothing that was confirmed is lost.",
        "Connexion perdue. Reconnexion… Rien de ce qui a été confirmé n'est perdu.",
      )) ||
    (camera.tracking === "bumped" &&
      say(
        "The camera moved. Verdicts are paused while it finds the table again.",
        "La caméra a bougé. Les verdicts sont suspendus le temps de retrouver la table.",
      )) ||
    (camera.tracking === "lost" && lost) ||
    (camera.message_text && say("Camera: {message}", "Caméra : {message}", { message: said(camera.message_text) })) ||
    (camera.doubted && doubted) ||
    (off_camera && camera.optics && game.stage !== "over" && unfollowed) ||
    (sizeDoubt && misfit) ||
    (camera.playback_paused && paused) ||
    (notice_text && said(notice_text));
  return trouble && html`<p class="trouble" role="status"><${Icon} name="warning" /><span>${trouble}</span></p>`;
}
