/** Each side's mission cards in play: what they ask, what they would give now, and what can be done with them. */
import { useState } from "preact/hooks";
import { act, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId, idsOf } from "../lib/lists.js";
import { label } from "../lib/names.js";
import { number, said, say } from "../lib/words.js";
import { Button, Card, hint, SideTag } from "../ui/controls.js";
import { NumberField } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";

/** @import { PlayCard } from "../lib/openapi.js" */
/** @import { Snapshot } from "../lib/types.js" */

/** The side whose turn it is comes first. @param {{live: Snapshot, player: boolean}} props */
export function Hands({ live, player }) {
  const { state, game, primaries } = live;
  const { cards } = game.rules.mission;
  if (!cards || !Object.keys({ ...cards.primaries, ...cards.secondaries }).length) return null;
  const mayPlay = player && game.stage === "playing";
  const sides = idsOf(state.sides).sort((a, b) => Number(b === game.side) - Number(a === game.side));
  return sides.map((side) => {
    const scored = (/** @type {string[]} */ names) =>
      game.awards.reduce((sum, a) => sum + (a.side === side && names.includes(a.rule ?? "") ? a.amount : 0), 0);
    const outOf = (/** @type {string[]} */ names, /** @type {number | null} */ cap) =>
      number(scored(names)) + (cap === null ? "" : ` / ${number(cap)}`);
    const row = (/** @type {string} */ name, /** @type {object} */ more) =>
      html`<${HeldCard} key=${name} ...${{ live, side, name, mayPlay, ...more }} />`;
    const [primary, fixed] = [primaries[side], cards.fixed[side]];
    const deck = Object.keys(cards.secondaries);
    const drawn = game.drawn.filter((each) => each.side === side);
    const mayDraw = mayPlay && !fixed && drawn.length < deck.length;
    const draw = html`<${Button} kind="chip" onClick=${() => act("card", { side, change: "draw" })}
      >${say("Draw", "Piocher")}<//
    >`;
    return html`<${Card}
      key=${side}
      kind="hand"
      data-hand=${side}
      title=${html`<${SideTag} state=${state} id=${side} />`}
      aside=${mayDraw && draw}
    >
      ${primary && row(primary, { aside: outOf([primary], cards.primaries[primary].game_cap) })}
      ${deck.length > 0 && html`<p class="hint"><span>${say("Secondaries", "Secondaires")}</span><b>${outOf(deck, cards.game_cap)}</b></p>`}
      ${fixed?.map((name) => row(name, { aside: outOf([name], cards.fixed_cap) }))}
      ${drawn.map(({ card, status, pick }) => status === "held" && row(card, { pick, isDrawn: true }))}
    <//>`;
  });
}

/**
 * @param {{live: Snapshot, side: string, name: string, mayPlay: boolean, aside?: string, pick?: string, isDrawn?: boolean}} props
 */
function HeldCard({ live: { state, game, event, paused }, side, name, mayPlay, aside, pick, isDrawn }) {
  const [open, setOpen] = useState(false);
  const { primaries = {}, secondaries = {} } = game.rules.mission.cards ?? {};
  const card = primaries[name] ?? secondaries[name];
  const asked = { side, card: name, round: game.round, turn_of: game.side ?? side, pick: pick || undefined };
  const isLive = open && game.stage === "playing" && game.round > 0 && !paused;
  const now = useReply("GET ask/score", isLive && { ...asked, at: "turn" }, event).value;
  const picked = byId([...state.objectives, ...state.units, ...state.models], pick);
  const play = (/** @type {PlayCard["change"]} */ change, /** @type {number | null} */ points = null) =>
    act("card", { side, change, card: name, points });
  const amounts = [...new Set(card.awards.map(({ points }) => points))].sort((a, b) => a - b);
  return html`<details data-card=${name} onToggle=${({ currentTarget }) => setOpen(currentTarget.open)}>
    <summary>
      <span>${said(card.title)}${picked && ` · ${label(picked)}`}</span><b>${aside}</b><${Icon} name="next" />
    </summary>
    ${
      open &&
      html`<div class="stack">
        ${hint(said(card.summary))}
        ${
          now &&
          now.awards.length > 0 &&
          html`<p>
              ${say("Due at the end of this turn: {n}", "Dû à la fin de ce tour : {n}", { n: number(now.points) + (now.most > now.points ? `–${number(now.most)}` : "") })}
            </p>
            <ul class="reasons">
              ${now.awards.map((line) => html`<li class="side-none">${said(line)}</li>`)}
            </ul>`
        }
        ${
          mayPlay &&
          html`<div class="chips">
              ${amounts.map((n) => html`<${Button} kind="chip" onClick=${() => play("claim", n)}>${say("Claim {n}", "Marquer {n}", { n: number(n) })}<//>`)}
              ${isDrawn && html`<${Button} kind="chip" onClick=${() => play("discard")}>${say("Discard", "Défausser")}<//><${Button} kind="chip" onClick=${() => play("redraw")}>${say("Shuffle back and draw", "Remettre et piocher")}<//>`}
            </div>
            <${NumberField}
              bare
              title=${say("Claim other points", "Marquer un autre total")}
              placeholder=${say("Claim other points", "Marquer un autre total")}
              onChange=${(n) => n && play("claim", n)}
            />`
        }
      </div>`
    }
  </details>`;
}
