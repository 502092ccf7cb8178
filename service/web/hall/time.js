/** Times that run on between the server's messages. A phone's clock may be wrong, so only its stopwatch is used. */
import { useTicks } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { clockTime, say } from "../lib/words.js";

/** @import { RoundTimer } from "../lib/openapi.js" */

/** The seconds since a message arrived, kept up to date. @param {number} receivedMs */
export function useElapsed(receivedMs) {
  useTicks(500);
  return (performance.now() - receivedMs) / 1000;
}

/** @param {{timer: RoundTimer, receivedMs: number}} props */
export function TimeLeft({ timer, receivedMs }) {
  const left = timer.left_s - useElapsed(receivedMs) * Number(timer.running);
  return html`<span class="time-left ${left > 0 ? "" : "up"}" role="timer">
    <b>${left > 0 ? clockTime(Math.ceil(left)) : say("Time is up", "Temps écoulé")}</b>
    <small
      >${!timer.running ? say("paused", "en pause") : left > 0 ? say("left", "restant") : `+${clockTime(-left)}`}</small
    >
  </span>`;
}
