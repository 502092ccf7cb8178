/** Choosing each side's primary mission, and whether its secondaries are drawn or fixed. */
import { act, send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { toggled } from "../lib/lists.js";
import { sideName } from "../lib/names.js";
import { said, say } from "../lib/words.js";
import { Card, Chip, hint, Segments, SideTag, warning } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { fieldsOf, Select, Toggle } from "../ui/fields.js";

/** @import { CardChoice } from "../lib/openapi.js" */
/** @import { Game, Snapshot } from "../lib/types.js" */

/** @param {{live: Snapshot}} props */
export function MissionCards({ live: { state, game, primaries } }) {
  const { cards } = game.rules.mission;
  const names = [game.rules.name, game.rules.mission.name, cards?.source ?? Object.keys(cards?.primaries ?? {})];
  const { value: offer, error } = useReply("GET game/cards", cards && {}, String(names));
  if (error) return warning(error);
  if (!cards || !offer) return null;
  const choose = (/** @type {string} */ side, /** @type {Partial<CardChoice>} */ changes) =>
    send("PATCH game/cards", { side, ...changes });
  const options = [
    [null, say("None: points by hand", "Aucune : points à la main")],
    ...offer.primaries.map(({ name, title }) => [name, said(title)]),
  ];
  const ways = [
    [false, say("Drawn each turn", "Piochées à chaque tour")],
    [true, say("Fixed", "Fixes")],
  ];
  const sides = state.sides.map(({ id }) => {
    const [primary, fixed] = [cards.primaries[primaries[id]], cards.fixed[id]];
    const flip = (/** @type {string} */ name) => choose(id, { fixed: toggled(fixed, name).slice(-cards.most_fixed) });
    return html`<${Card} title=${html`<${SideTag} state=${state} id=${id} />`} data-missions=${id}>
      ${offer.primaries.length > 0 && html`<${Select} title=${say("Primary of {side}", "Principale de {side}", { side: sideName(state, id) })} options=${options} value=${primaries[id] ?? null} onChange=${(name) => choose(id, { primary: name })} />`}
      ${primary && hint(said(primary.summary))}
      ${
        offer.fixed.length > 0 &&
        html`<div class="field">
          <span>${say("Secondaries", "Secondaires")}</span>
          <${Segments}
            title=${say("Secondaries", "Secondaires")}
            options=${ways}
            value=${Boolean(fixed)}
            onChange=${(on) => choose(id, { fixed: on ? [] : null })}
          />
        </div>`
      }
      ${
        fixed &&
        html`<div class="chips">
          ${offer.fixed.map(({ name, title, summary }) => html`<${Chip} on=${fixed.includes(name)} title=${said(summary)} onClick=${() => flip(name)}>${said(title)}<//>`)}
        </div>`
      }
    <//>`;
  });
  const field = fieldsOf(cards, (changes) => choose(state.sides[0].id, changes));
  return html`${sides}
    <${Card}>
      <${AutoScore} game=${game} title=${say("Score the cards without asking", "Marquer les cartes sans demander")} />
      ${field(Toggle, "last_round_waits", say("In the last round, score only at the end of each turn", "Au dernier round, ne marquer qu'à la fin de chaque tour"))}
      <${Credit} credit=${offer.credit} />
    <//>`;
}

/** @param {{game: Game, title?: string}} props */
export const AutoScore = ({ game, title = say("Score without asking", "Marquer les points sans demander") }) =>
  html`<${Toggle} title=${title} value=${game.auto_score} onChange=${(on) => act("settings", { auto_score: on })} />`;
