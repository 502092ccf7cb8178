/** All that the game and the camera are asking, as few cards in order, and the bases that each is about. */
import { useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { say } from "../lib/words.js";
import { Base, Shapes } from "../table/layers.js";
import { ringPath } from "../table/view.js";
import { hint } from "../ui/controls.js";
import { OfferCard } from "./offers.js";
import { unitLabel } from "./parties.js";
import { PromptCard } from "./prompts.js";

/** @import { OfferGroup, Prompt, Snapshot } from "../lib/types.js" */
/** @import { View } from "../table/view.js" */

/** @typedef {{key: string, prompts: Prompt[], unit?: string | null, group?: OfferGroup}} Asked */

const MOST_SHOWN = 3;

/** Doubts about a squad's move or arrival come one for each model, and share a card. @param {Snapshot} live */
function promptCards({ state, game }) {
  /** @type {Map<string, Asked>} */
  const cards = new Map();
  for (const prompt of game.prompts) {
    const shared = ["too-far", "notice"].includes(prompt.kind) && prompt.models.length === 1 && prompt.reasons.length;
    const unit = shared ? byId(state.models, prompt.models[0])?.unit : undefined;
    const key = unit ? `${prompt.kind} ${unit}` : prompt.id;
    cards.set(key, { key, unit, prompts: [...(cards.get(key)?.prompts ?? []), prompt] });
  }
  return [...cards.values()];
}

/** @param {Snapshot} live */
export function useQuestions(live) {
  const [touched, touch] = useState("");
  const [pickedOffers, pick] = useState(/** @type {string[]} */ ([]));
  const { state, game } = live;
  const ofGame = promptCards(live);
  /** @type {Asked[]} */
  const all = [
    ...ofGame.filter(({ prompts }) => prompts[0].blocking),
    ...live.offer_groups.map((group) => ({ key: `offer ${group.offers[0]}`, prompts: [], group })),
    ...ofGame.filter(({ prompts }) => !prompts[0].blocking),
  ];
  const shown = all.slice(0, MOST_SHOWN);
  const current = shown.find(({ key }) => key === touched) ?? all[0];
  const pickedIn = (/** @type {OfferGroup} */ group) => group.offers.filter((id) => pickedOffers.includes(id));
  const group = current?.group;
  const litOffers = !group ? [] : pickedIn(group).length ? pickedIn(group) : group.offers;

  const title = (/** @type {Asked} */ { unit, prompts }) => {
    const values = { unit: unitLabel(state, unit ?? ""), n: prompts.length };
    if (prompts[0].kind !== "too-far")
      return say("{unit}: check these {n} models.", "{unit} : vérifiez ces {n} figurines.", values);
    return prompts.every(({ models }) => game.moved[models[0]]?.too_far)
      ? say("{unit}: {n} models went too far.", "{unit} : {n} figurines sont allées trop loin.", values)
      : say("{unit}: check the moves of {n} models.", "{unit} : vérifiez le déplacement de {n} figurines.", values);
  };
  const card = (/** @type {Asked} */ asked) => {
    const { key, group, prompts } = asked;
    const common = { key, "aria-current": asked === current, onPointerEnter: () => touch(key) };
    return group
      ? html`<${OfferCard} ...${common} live=${live} group=${group} picked=${pickedIn(group)} onPick=${pick} />`
      : html`<${PromptCard}
          ...${common}
          state=${state}
          prompts=${prompts}
          title=${prompts.length > 1 && title(asked)}
        />`;
  };
  const unshown = all.length - shown.length;
  return {
    /** Changes when a card comes to the top that should not be missed. */
    urgent: all[0]?.group?.kind === "gone" || all[0]?.prompts[0]?.blocking ? all[0].key : "",
    cards: html`<div class="stack questions" key="asking">
      ${shown.map(card)}${unshown > 0 && hint(say("…and {n} more to answer.", "…et {n} de plus en attente.", { n: unshown }))}
    </div>`,
    /** @type {Record<string, string>} the classes of the models that are asked about */
    kinds: Object.fromEntries([
      ...live.offers.filter(({ id }) => litOffers.includes(id)).map(({ model }) => [model, "asked"]),
      ...(current?.prompts ?? []).flatMap(({ models }) => models.map((id) => [id, "lit"])),
      ...(group?.swaps ?? []).flatMap(([one, other]) => [
        [one, "asked"],
        [other, "asked other"],
      ]),
    ]),
    draw: (/** @type {View} */ view) =>
      html`<${Shapes} view=${view} shapes=${(current?.prompts ?? []).flatMap(({ shapes }) => shapes)} />
        ${live.offers.map(({ id, found, outline }) => [
          found &&
            html`<${Base}
              ...${{ view, state }}
              model=${found}
              kind="offered ${litOffers.includes(id) ? "asked" : "doubtful"}"
            />`,
          outline &&
            html`<g class="proposed"><path class="footprint" style="fill: none" d=${ringPath(view, outline)} /></g>`,
        ])}`,
  };
}
