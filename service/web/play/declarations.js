/** What a picked model's unit does in this phase. The model's own card has the other markers. */
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { said, say } from "../lib/words.js";
import { Chip, Segments } from "../ui/controls.js";
import { momentOf } from "./moment.js";

/** @import { Game, Miniature } from "../lib/types.js" */

/** The markers that are offered here. @param {Game} game @param {Miniature} model @returns {string[]} */
export function declarable(game, model) {
  const { rules } = game;
  const now = momentOf(game);
  const own = !now.idle && model.side === game.side;
  const shot = rules.terrain.sight.concealment?.unless_marked;
  const offered = [
    rules.orders?.concealed,
    ...(own && now.moving ? ["advanced", "fell-back"] : []),
    own && now.shooting && shot,
  ];
  return Object.keys(rules.markers).filter((marker) => offered.includes(marker));
}

/** @param {{game: Game, model: Miniature}} props */
export function Declarations({ game, model }) {
  const mark = (/** @type {string} */ marker, /** @type {boolean} */ on) =>
    act("mark", { models: [model.id], marker, on });
  const orders = [
    [false, say("Engage", "Engagement")],
    [true, say("Conceal", "Dissimulation")],
  ];
  return declarable(game, model).map((marker) => {
    const on = model.markers.includes(marker);
    return marker === game.rules.orders?.concealed
      ? html`<${Segments}
          title=${say("Order", "Ordre")}
          options=${orders}
          value=${on}
          onChange=${(chosen) => chosen !== on && mark(marker, chosen)}
        />`
      : html`<${Chip} on=${on} onClick=${() => mark(marker, !on)}>${said(game.rules.markers[marker])}<//>`;
  });
}
