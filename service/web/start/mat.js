/** One tap accepts the mat's outline and gives its size. The size is always asked: 30 by 22 has the shape of 60 by 44. */
import { useEffect } from "preact/hooks";
import { call, send } from "../lib/api.js";
import { useAsync, useCounter, useTimeout } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { say, tableSize } from "../lib/words.js";
import { SnapButton } from "../phone/snap.js";
import { CameraStage } from "../setup/camera.js";
import { Button, Cards, pageHeading } from "../ui/controls.js";

/** @import { Camera, Snapshot } from "../lib/types.js" */
/** @import { UsualMat } from "../lib/openapi.js" */

const LOOK_AGAIN_MS = 2500;

/** Nothing until there is an answer. A live camera may still be on the move, so it is looked through again and again. */
function useUsualMats(/** @type {Camera} */ camera, /** @type {boolean} */ wanted, /** @type {number} */ round) {
  const [looks, lookAgain] = useCounter();
  const { value: mats } = useAsync(
    wanted && String(round),
    () => call("GET calibration/usual-mats").catch(() => []),
    looks,
  );
  useTimeout(Boolean(mats) && camera.kind !== "photo" && LOOK_AGAIN_MS, lookAgain, mats);
  return mats;
}

/** @param {{live: Snapshot}} props */
export function MatStep({ live: { camera, off_camera } }) {
  const known = camera.optics && !camera.doubted && camera.tracking !== "lost";
  const ready = known && (camera.tracking === "ok" || off_camera);
  useEffect(() => void (ready && location.replace("#table")), [ready]);
  const mats = useUsualMats(camera, !known && camera.state === "live", camera.source_count);

  const accept = (/** @type {UsualMat} */ { table, ...points }) =>
    send("PUT calibration", { table_in: [table.width_in, table.depth_in], ...points });
  const draw = () =>
    mats?.[0] &&
    html`<g class="table-drawing camera">
      <path class="mat-outline" d="M${mats[0].corners_px.join("L")}Z" />
    </g>`;
  const [title, advice] = known
    ? [say("Finding the models…", "Recherche des figurines…")]
    : !mats
      ? [say("Looking for the mat…", "Recherche du tapis…")]
      : mats.length
        ? [
            say("How big is this mat?", "Quelle est la taille de ce tapis ?"),
            say("Check that the line follows its edges.", "Vérifiez que le trait suit ses bords."),
          ]
        : [
            say("No mat of a usual size was found", "Aucun tapis de taille courante n'a été trouvé"),
            say("All four edges must be in view.", "Ses quatre bords doivent être dans le champ."),
          ];
  return html`<main class="screen">
    <${CameraStage} camera=${camera} draw=${draw} />
    <aside class="panel">
      <${Cards}>
        ${pageHeading(title, advice)}
        ${mats?.map(
          (mat) =>
            html`<${Button} key=${mat.table.key} kind="primary large" onClick=${() => accept(mat)}>
              ${tableSize(mat.table.width_in, mat.table.depth_in)}<small>${mat.table.name}</small>
            <//>`,
        )}
        ${
          !known &&
          html`<a class="button" href="#setup/calibration"
              >${say("Another size, or place the corners", "Autre taille, ou placer les coins")}</a
            >
            ${camera.kind === "photo" && html`<${SnapButton} anyTable>${say("Take another photo", "Reprendre la photo")}<//>`}`
        }
        <a class="button quiet" href="#start">${say("Back", "Retour")}</a>
      <//>
    </aside>
  </main>`;
}
