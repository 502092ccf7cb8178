/** The one Undo, for play and for every step of the set-up. */
import { act, announce, send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { said, say } from "../lib/words.js";
import { Button } from "./controls.js";

/**
 * It names the event that it is meant for, and says what it undid.
 * @param {{game: import("../lib/types.js").Game, setup?: {id: number} | null, kind?: string, bare?: boolean}} props
 *   `setup` is a newer change that is not in the game's record; `bare` shows only the icon
 */
export function UndoButton({ game: { undoable }, setup, kind, bare }) {
  const undo = async () => {
    const done = await (setup ? send("POST setup/undo", { id: setup.id }) : act("undo", { event: undoable }));
    if (done) announce(done.news.map(said).join(" "));
  };
  const name = say("Undo", "Annuler");
  return html`<${Button} kind=${kind} icon="undo" aria-label=${name} disabled=${!undoable && !setup} onClick=${undo}
    >${!bare && name}<//
  >`;
}
