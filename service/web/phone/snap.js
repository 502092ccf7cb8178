/** Playing by hand-held photographs: the button that takes one, and how far it has got. */
import { useState } from "preact/hooks";
import { announce, refusal, shown, unanswered } from "../lib/api.js";
import { useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { FileButton } from "../ui/controls.js";

/** @import { Snapshot } from "../lib/types.js" */

/** @param {Snapshot} live */
export const bySnaps = ({ camera, game, off_camera }) =>
  camera.kind === "photo" && Boolean(camera.optics) && !off_camera && game.stage !== "over";

const tellSent = (/** @type {number | null} */ share) => dispatchEvent(new CustomEvent("snap", { detail: share }));

/** The share of this device's photograph that has been sent, or null. */
function useSent() {
  const [share, setShare] = useState(/** @type {number | null} */ (null));
  useWindowEvent("snap", (event) => setShare(/** @type {CustomEvent} */ (event).detail));
  return share;
}

/** Whether a photograph is on its way into the game, from any device. @param {Snapshot} live */
export const useSnapping = (live) => useSent() !== null || Boolean(live.snap.stage);

/** `fetch` cannot tell how much it has sent. @param {File} photo @param {boolean} anyTable */
const upload = (photo, anyTable) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/camera/snap?any_table=${anyTable}`);
    request.setRequestHeader("content-type", "application/octet-stream");
    request.setRequestHeader("tapeless-game", shown.game);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => tellSent(loaded / total);
    request.onerror = () => reject(unanswered());
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.send(photo);
  });

/**
 * It opens the phone's own camera, which plain HTTP allows.
 * @param {{kind?: string, anyTable?: boolean, children?: unknown}} props
 */
export function SnapButton({ kind = "", anyTable = false, children }) {
  const sending = useSent() !== null;
  const take = async (/** @type {File} */ photo) => {
    dispatchEvent(new CustomEvent("toast"));
    tellSent(0);
    await upload(photo, anyTable).catch((error) => announce(error.message, "fault"));
    tellSent(null);
  };
  const input = { accept: "image/*", capture: "environment", disabled: sending };
  return html`<${FileButton} kind="snap ${kind}" icon="camera" onFile=${take} ...${input}>
    ${children ?? say("Snap", "Photo")}
  <//>`;
}

/** @param {{live: Snapshot}} props */
export function SnapProgress({ live: { snap } }) {
  const sent = useSent();
  if (sent === null && !snap.stage) return null;
  const [done, words] =
    sent !== null && sent < 1
      ? [0.4 * sent, say("Sending the photo…", "Envoi de la photo…")]
      : snap.stage === "reading"
        ? [0.75, say("Finding the models…", "Recherche des figurines…")]
        : [0.5, say("Finding the mat…", "Recherche du tapis…")];
  return html`<p class="snap-progress" role="status">${words}<progress value=${done} /></p>`;
}
