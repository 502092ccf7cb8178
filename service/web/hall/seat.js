/** The hall, on a table's own pages: the round timer, and calling a judge. */
import { useState } from "preact/hooks";
import { measure, send, shown, useReply } from "../lib/api.js";
import { useFeed } from "../lib/feed.js";
import { useAsync, useLast } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { said, say } from "../lib/words.js";
import { Button, Dialog, hint } from "../ui/controls.js";
import { TextField } from "../ui/fields.js";
import { TimeLeft } from "./time.js";

/** @import { About, Seat } from "../lib/types.js" */

export const mayJudge = (/** @type {About} */ about) => about.role === "judge" || about.role === "operator";

/** Null for a table that is in no hall. @param {boolean} connected */
export function useSeat(connected) {
  const seated = Boolean(useLast(useReply("GET hall", connected && {}).value));
  const { message } = useFeed("seat", seated);
  return seated ? message : null;
}

/** @param {{seat: Seat, about: About, opened: string | false}} props `opened` is the call that a judge has on screen */
export function HallBar({ seat, about, opened }) {
  const [dispute, setDispute] = useState(/** @type {typeof shown.measuring | null} */ (null));
  const player = about.role !== "viewer";
  const close = (/** @type {string} */ id, /** @type {string} */ words) =>
    player &&
    html`<${Button} kind="chip" onClick=${() => send("DELETE hall/calls/{call_id}", null, { call_id: id })}
      >${words}<//
    >`;
  const waiting = seat.connected
    ? say("A judge has been called.", "Un arbitre a été appelé.")
    : say("The hall can’t be reached: fetch a judge.", "La salle est injoignable : allez chercher un arbitre.");
  return html`<div class="hall-bar">
      <b class="clipped">${seat.name}</b>
      ${seat.timer && html`<${TimeLeft} timer=${seat.timer} receivedMs=${seat.receivedMs} />`}
      ${!seat.connected && html`<small>${say("Hall offline", "Salle hors ligne")}</small>`}
      ${player && !opened && html`<${Button} kind="chip" onClick=${() => setDispute(shown.measuring)}>${say("Call a judge", "Appeler l’arbitre")}<//>`}
    </div>
    ${
      seat.clash &&
      html`<p class="trouble" role="status">
        ${say("Another table is called {name} too. Tell the organiser.", "Une autre table s’appelle aussi {name}. Prévenez l’organisation.", { name: seat.name })}
      </p>`
    }
    ${seat.calls.map(({ id, ruling }) =>
      ruling.length
        ? html`<p class="trouble call ruled" role="status">
            <span>${ruling.map(said).join(" ")}</span>${close(id, say("OK", "OK"))}
          </p>`
        : id !== opened &&
          html`<p class="trouble call" role="status">
            <span>${waiting}</span>
            ${mayJudge(about) && html`<a class="button chip" href="#call/${id}">${say("Rule", "Trancher")}</a>`}
            ${close(id, say("Cancel", "Annuler"))}
          </p>`,
    )}
    ${dispute && html`<${CallDialog} dispute=${dispute} onClose=${() => setDispute(null)} />`}`;
}

/** @param {{dispute: typeof shown.measuring, onClose: () => void}} props */
function CallDialog({ dispute, onClose }) {
  const [note, setNote] = useState("");
  const { value: results, error } = useAsync("dispute", () => measure(dispute.questions, dispute.event));
  const answer = results?.find((result) => result.answer)?.answer;
  const reason = answer ? said(answer.reason) : error;
  const submit = async () => (await send("POST hall/calls", { ...dispute, note })) && onClose();
  return html`<${Dialog} title=${say("Call a judge", "Appeler l’arbitre")} onClose=${onClose}>
    ${hint(
      dispute.questions.length
        ? say("The judge will see this moment, and this measurement:", "L’arbitre verra cet instant, et cette mesure :")
        : say(
            "The judge will see the table as it is now. To send a measurement too, make it before you call.",
            "L’arbitre verra la table telle qu’elle est. Pour joindre une mesure, faites-la avant d’appeler.",
          ),
    )}
    ${reason && html`<p>${reason}</p>`}
    <${TextField}
      title=${say("What is it about? (optional)", "De quoi s’agit-il ? (facultatif)")}
      maxlength="100"
      value=${note}
      onChange=${setNote}
    />
    <${Button} kind="primary" onClick=${submit}>${say("Call", "Appeler")}<//>
  <//>`;
}
