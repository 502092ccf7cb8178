/** Sending a phone's camera to Tapeless. Frames are POSTed: iOS refuses a WebSocket to a self-signed address. */
import { call } from "../lib/api.js";
import { pause } from "../lib/hooks.js";
import { say } from "../lib/words.js";

const FRAME_EVERY_MS = 300;
const RETRY_MS = 1000;
const PATIENCE_MS = 15000;
const QUALITY = 0.9;
// 4:3 is the whole sensor, and nearly a mat's shape. A low rate is not asked for: it could cost resolution.
const WANTED = { facingMode: "environment", width: { ideal: 2880 }, height: { ideal: 2160 }, resizeMode: "none" };

/** @typedef {{tone: "waiting" | "good" | "stopped", words: string}} Status */

const trackOf = (/** @type {HTMLVideoElement} */ video) =>
  /** @type {MediaStream | null} */ (video.srcObject)?.getVideoTracks()[0];

/** @param {HTMLVideoElement} video */
async function openCamera(video) {
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
  await video.play();
}

/**
 * A phone that lies flat turns its picture at the least tilt. This undoes that, so that the calibration holds.
 * @param {HTMLVideoElement} video @param {HTMLCanvasElement} canvas @returns {Promise<Blob | null>}
 */
function landscapeFrame(video, canvas) {
  const { videoWidth: width, videoHeight: height } = video;
  const angle = screen.orientation?.angle ?? 0;
  const builtUpright = height > width !== (angle % 180 !== 0);
  [canvas.width, canvas.height] = [Math.max(width, height), Math.min(width, height)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate(((angle - (builtUpright ? 90 : 0)) * Math.PI) / 180);
  pen.drawImage(video, -width / 2, -height / 2);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

/**
 * One frame at a time, so that a slow network gets fewer and never blurrier ones. It ends only when it is refused.
 * @param {HTMLVideoElement} video @param {boolean} claim whether to replace the table's present camera
 * @param {(status: Status) => void} tell
 */
export async function film(video, claim, tell) {
  const canvas = document.createElement("canvas");
  for (;;) {
    const rest = pause(FRAME_EVERY_MS);
    try {
      if (!document.hidden) {
        if (trackOf(video)?.readyState !== "live") await openCamera(video);
        if (video.paused) await video.play();
        if (claim) await call("PUT camera/phone");
        claim = false;
        // A muted track repeats its last frame, which would pass for a table at rest.
        const frame = !trackOf(video)?.muted && video.videoWidth && (await landscapeFrame(video, canvas));
        if (frame) {
          await call("POST camera/phone/frame", frame, {}, AbortSignal.timeout(PATIENCE_MS));
          tell({ tone: "good", words: `${say("Live", "En direct")} · ${canvas.width} × ${canvas.height}` });
        }
      }
    } catch (error) {
      const refusal = refusalIn(/** @type {Error} */ (error));
      if (refusal) {
        trackOf(video)?.stop();
        return tell({ tone: "stopped", words: refusal });
      }
      const busy = error instanceof DOMException;
      tell({
        tone: "waiting",
        words: busy ? say("Waiting for the camera…", "En attente de la caméra…") : say("Reconnecting…", "Reconnexion…"),
      });
      await pause(RETRY_MS);
    }
    await rest;
  }
}

/** What trying again cannot mend, in words. @param {Error} error */
function refusalIn({ name, message, cause }) {
  if (!navigator.mediaDevices)
    return say(
      "A browser gives its camera only to a secure page. Scan the code for live video on the computer that runs Tapeless.",
      "Un navigateur ne prête sa caméra qu'à une page sécurisée. Scannez le code de la vidéo en direct sur l'ordinateur où tourne Tapeless.",
    );
  if (name === "NotAllowedError")
    return say(
      "The browser may not use the camera. Allow it in the site's settings, beside the address.",
      "Le navigateur n'a pas accès à la caméra. Autorisez-la dans les réglages du site, à côté de l'adresse.",
    );
  if (name === "NotFoundError") return say("This device has no camera.", "Cet appareil n'a pas de caméra.");
  return [401, 403, 409].includes(Number(cause)) && message;
}

/** The browser lets go whenever the page is hidden. @param {(awake: boolean) => void} tell @returns {() => void} */
export function keepAwake(tell) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  const hold = async () => {
    if (document.hidden) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    tell(Boolean(lock));
  };
  document.addEventListener("visibilitychange", hold);
  hold();
  return () => {
    document.removeEventListener("visibilitychange", hold);
    lock?.release();
  };
}
