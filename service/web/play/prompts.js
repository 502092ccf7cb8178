/** A question from the game. */
import { useState } from "preact/hooks";
import { act, announce } from "../lib/api.js";
import { html } from "../lib/html.js";
import { idsOf } from "../lib/lists.js";
import { sideClass, sideName } from "../lib/names.js";
import { number, said, say } from "../lib/words.js";
import { Button, Card, IconButton } from "../ui/controls.js";
import { checkedNumber, NumberField, Select, TextField } from "../ui/fields.js";

/** @import { GroupAnswer, Reply } from "../lib/openapi.js" */
/** @import { Prompt, Rules, State } from "../lib/types.js" */

const MOST_DICE_BUTTONS = 16;
const MOST_IN_A_ROW = 4;

/** For players with real cards, and for those without. @param {{choices: Prompt["choices"], onDraw: Function}} props */
function Deck({ choices, onDraw }) {
  const cards = choices.map(({ id, label }) => /** @type {[string, string]} */ ([id, said(label)]));
  const title = say("The card drawn", "La carte piochée");
  return html`<div class="row">
    <${Select}
      bare
      title=${title}
      options=${[["", say("Name it…", "Laquelle ?")], ...cards]}
      value=""
      onChange=${(id) => id && onDraw(id)}
    />
    <${Button} kind="primary" onClick=${() => onDraw(cards[Math.floor(Math.random() * cards.length)][0])}
      >${say("At random", "Au hasard")}<//
    >
  </div>`;
}

/** Several prompts of one kind take one answer. @param {{state: State, prompts: Prompt[], title?: string}} props */
export function PromptCard({ state, prompts, title, ...rest }) {
  const [prompt, ...others] = prompts;
  const which = { prompt: prompt.id, also: others.length ? idsOf(others) : null };
  // As typed, and checked on Confirm: a field that kept its last good number would record that one unseen.
  const [typed, setTyped] = useState(/** @type {Record<string, string> | null} */ (null));
  const answer = (/** @type {Partial<Reply>} */ fields) => act("answer", { ...which, ...fields });
  const choose = (/** @type {string} */ choice) => {
    const points = Object.entries(typed ?? {}).map(([side, text]) => [side, checkedNumber(text)]);
    if (points.every(([, n]) => n !== null)) return answer({ choice, points: typed && Object.fromEntries(points) });
  };
  const change = () =>
    setTyped(Object.fromEntries(Object.entries(prompt.points ?? {}).map(([side, n]) => [side, number(n)])));
  const skip = async () => {
    if ((await act("dismiss", which)) && prompt.points)
      announce(say("Skipped: no points were scored.", "Passé : aucun point n'a été marqué."));
  };
  const { dice } = prompt;
  const reasons = html`<ul class="reasons">
    ${prompts.flatMap((each) => each.reasons).map((reason) => html`<li class="side-none">${said(reason)}</li>`)}
  </ul>`;
  // On a phone, a long list must not push the buttons out of sight.
  const lengthy = prompt.reasons.length > 2 || others.length > 0;
  const totals = dice ? Array.from({ length: dice.count * (dice.sides - 1) + 1 }, (_, n) => n + dice.count) : [];
  const dismiss = html`<${IconButton} icon="close" title=${say("Skip this", "Passer")} onClick=${skip} />`;
  return html`<${Card}
    kind="prompt ${sideClass(state, prompt.side)}"
    data-prompt=${prompt.kind}
    data-id=${prompt.id}
    title=${title || said(prompt.text)}
    aside=${prompt.kind !== "result" && dismiss}
    ...${rest}
  >
    ${!lengthy && reasons}
    ${
      typed &&
      html`<div class="row">
        ${Object.keys(typed).map(
          (side) =>
            html`<${TextField}
              inputmode="decimal"
              title=${sideName(state, side)}
              value=${typed[side]}
              onInput=${({ currentTarget: { value } }) => setTyped({ ...typed, [side]: value })}
              onChange=${(text) => setTyped({ ...typed, [side]: text })}
            />`,
        )}
      </div>`
    }
    ${
      totals.length > MOST_DICE_BUTTONS
        ? html`<${NumberField}
            title=${say("Total rolled", "Total obtenu")}
            onChange=${(roll) => roll && answer({ roll })}
          />`
        : html`<div class="chips dice">
            ${totals.map((roll) => html`<${Button} kind="square" onClick=${() => answer({ roll })}>${roll}<//>`)}
          </div>`
    }
    ${prompt.kind === "draw" && html`<${Deck} choices=${prompt.choices} onDraw=${choose} />`}
    <div class=${prompt.choices.length > MOST_IN_A_ROW ? "chips" : "row"}>
      ${(prompt.kind === "draw" ? [] : prompt.choices).map(
        (choice) =>
          html`<${Button} kind=${choice.id === "confirm" ? "primary" : ""} onClick=${() => choose(choice.id)}
            >${others.length && choice.id === "put-back" ? say("Put them back", "Les remettre") : said(choice.label)}<//
          >`,
      )}
      ${prompt.points && !typed && html`<${Button} onClick=${change}>${say("Change", "Modifier")}<//>`}
    </div>
    ${lengthy && reasons}
  <//>`;
}

/** The ways to die that the rule set tells apart. @param {Rules} rules @returns {[cause: GroupAnswer["cause"], words: string][]} */
export const causes = (rules) =>
  rules.areas.nerve
    ? [
        ["shot", say("Shot dead", "Tuée au tir")],
        ["pinning", say("Shot by a pinning weapon", "Tuée par une arme de pilonnage")],
        ["melee", say("Killed in melee", "Tuée en mêlée")],
        ["other", say("Other casualty", "Autre perte")],
      ]
    : [["other", say("Casualty", "Perte")]];
