/** Changing points and clocks by hand, and ending the game. */
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { sideClass, sideName } from "../lib/names.js";
import { number, said, say } from "../lib/words.js";
import { Button, Card, Dialog, SideTag } from "../ui/controls.js";
import { Counter, NumberField } from "../ui/fields.js";
import { ClockCorrection } from "./clock.js";

/** @import { GivePoints } from "../lib/openapi.js" */
/** @import { Snapshot } from "../lib/types.js" */

/** @param {{live: Snapshot, onClose: () => void}} props */
export function ScoreDialog({ live, onClose }) {
  const { state, game } = live;
  const kinds = {
    victory: say("Victory points", "Points de victoire"),
    command: say("Command points", "Points de commandement"),
    campaign: say("Campaign points", "Points de campagne"),
  };
  const [less, more] = [say("One less", "Un de moins"), say("One more", "Un de plus")];
  const counter = (/** @type {string} */ side, /** @type {GivePoints["kind"]} */ kind) => {
    const now = game.points[side]?.[kind] ?? 0;
    const add = (/** @type {number} */ amount) => amount && act("points", { side, kind, amount });
    return html`<${Counter} title=${kinds[kind]} less=${less} more=${more} onStep=${add}>
      <${NumberField} bare title=${kinds[kind]} value=${now} onChange=${(total) => add((total ?? now) - now)} />
    <//>`;
  };
  const end = async (/** @type {string | undefined} */ winner) =>
    (await act("end", { winner, step: game.step })) && onClose();
  return html`<${Dialog} title=${say("Score and clock", "Score et pendule")} onClose=${onClose}>
    ${state.sides.map(({ id }) => {
      const clock = html`<${Button}
        kind="chip"
        aria-pressed=${game.clock.running === id}
        onClick=${() => act("clock", { running: id })}
        >${say("Run their clock", "Lancer sa pendule")}<//
      >`;
      return html`<${Card}
        title=${html`<${SideTag} state=${state} id=${id} />`}
        aside=${game.stage === "playing" && clock}
      >
        ${counter(id, "victory")}${counter(id, "command")}${counter(id, "campaign")}
        ${game.stage !== "setup" && html`<${ClockCorrection} live=${live} side=${id} />`}
      <//>`;
    })}
    ${
      game.stage === "playing" &&
      html`<${Card} title=${say("End the game now", "Terminer la partie maintenant")}>
        <div class="chips">
          <${Button} onClick=${() => end(undefined)}>${say("Score the table", "Selon la table")}<//>
          ${state.sides.map(({ id }) => html`<${Button} onClick=${() => end(id)}>${say("{side} wins", "{side} gagne", { side: sideName(state, id) })}<//>`)}
          <${Button} onClick=${() => end("draw")}>${say("A draw", "Match nul")}<//>
        </div>
      <//>`
    }
    ${
      game.awards.length > 0 &&
      html`<${Card} title=${say("Points so far", "Points marqués")}>
        <ul class="reasons">
          ${[...game.awards].reverse().map(
            ({ round, side, kind, amount, reason }) =>
              kind !== "command" &&
              html`<li class=${sideClass(state, side)}>
                <b>${`${sideName(state, side)} ${amount > 0 ? "+" : ""}${number(amount)}`}</b>
                ${` · ${say("Round {n}", "Round {n}", { n: round })} · ${said(reason)}`}
              </li>`,
          )}
        </ul>
      <//>`
    }
  <//>`;
}
