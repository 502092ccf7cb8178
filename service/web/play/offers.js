/** A question from the camera: one card for a unit, with a picture of each model. */
import { useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId, idsOf, toggled } from "../lib/lists.js";
import { label, sideClass, sideName, terrainName } from "../lib/names.js";
import { say } from "../lib/words.js";
import { onTable } from "../table/shapes.js";
import { Button, Card, hint } from "../ui/controls.js";
import { Select } from "../ui/fields.js";
import { unitLabel } from "./parties.js";
import { causes } from "./prompts.js";

/** @import { GroupAnswer } from "../lib/openapi.js" */
/** @import { Offer, OfferGroup, Snapshot } from "../lib/types.js" */

/**
 * @typedef {object} Asking
 * @property {Snapshot} live
 * @property {OfferGroup} group
 * @property {Offer[]} offers all of the group's
 * @property {Offer[]} chosen those that an answer is for
 * @property {(words: string, answer: OfferGroup["answers"][number], more?: Partial<GroupAnswer>, kind?: string) => unknown} button
 */

/** @param {Asking} asking */
function gone({ live: { state, game }, group, offers, chosen, button }) {
  const [[unit], n] = [group.units, offers.length];
  const total = state.models.filter((model) => onTable(model) && model.unit === unit).length;
  const model = byId(state.models, offers[0].model);
  const roof = state.terrain.find(({ id }) => chosen.every((offer) => offer.terrain === id));
  const under = roof
    ? say("Under {terrain}", "Sous {terrain}", { terrain: terrainName(roof) })
    : say("Under a roof", "Sous un toit");
  const deaths = causes(game.rules);
  const title =
    n === 1
      ? say("{model} has gone: a casualty?", "{model} a disparu : une perte ?", {
          model: model ? label(model) : offers[0].model,
        })
      : unit
        ? say("{unit}: {n} of {total} have gone. Casualties?", "{unit} : {n} sur {total} ont disparu. Des pertes ?", {
            unit: unitLabel(state, unit),
            n,
            total,
          })
        : say("{side}: {n} models have gone. Casualties?", "{side} : {n} figurines ont disparu. Des pertes ?", {
            side: sideName(state, group.side),
            n,
          });
  return {
    title,
    first:
      deaths.length > 1 || chosen.length === 1
        ? deaths.map(([cause, words], at) => button(words, "casualty", { cause }, at ? "" : "primary"))
        : button(say("{n} casualties", "{n} pertes", { n: chosen.length }), "casualty", {}, "primary"),
    second: button(say("Still there", "Toujours là"), "dismiss"),
    rest: [
      chosen.every(({ terrain }) => terrain) && button(under, "under_roof", {}, "chip"),
      button(say("In reserve", "En réserve"), "reserve", {}, "chip"),
      button(say("Embarked", "Embarqué"), "embarked", {}, "chip"),
    ],
  };
}

/** @param {Asking} asking @param {string | null} picked the unit that the player chose @param {Function} pick */
function arrived({ live: { state, presence }, group, offers, chosen, button }, picked, pick) {
  const missing = state.models.filter((model) => !onTable(model) || presence[model.id]);
  const units = [...new Set(missing.map((model) => model.unit ?? model.id))]
    .map((id) => ({ id, models: missing.filter((model) => (model.unit ?? model.id) === id) }))
    .filter(({ models }) => models.length >= chosen.length);
  const recognised = state.models.filter(({ id }) => offers.some((offer) => offer.model === id));
  const due = units.find(({ models }) =>
    models.some(({ status, side }) => status === "reserve" && side === group.side),
  );
  const unit = [picked, group.units[0], recognised.length ? "" : due?.id].find(
    (id) => id === "" || units.some((each) => each.id === id),
  );
  const unnamed = recognised.length
    ? recognised.map(label).join(", ")
    : chosen.length > 1
      ? say("New models", "De nouvelles figurines")
      : say("A new model", "Une nouvelle figurine");
  const options = [
    ...(recognised.length && group.units.length ? [] : [["", unnamed]]),
    ...units.map(({ id, models }) => [id, `${unitLabel(state, id)} · ${sideName(state, models[0].side)}`]),
  ];
  const values = { unit: group.units[0] && unitLabel(state, group.units[0]), n: offers.length };
  const [one, many] = values.unit
    ? [
        say("{unit}: has this one arrived?", "{unit} : celle-ci entre en jeu ?", values),
        say("{unit}: have these {n} arrived?", "{unit} : ces {n} figurines entrent en jeu ?", values),
      ]
    : [
        say("A model has appeared", "Une figurine est apparue"),
        say("{n} models have appeared", "{n} figurines sont apparues", values),
      ];
  const yes =
    chosen.length > 1
      ? say("{n} have arrived", "{n} entrent en jeu", { n: chosen.length })
      : say("It has arrived", "Elle entre en jeu");
  return {
    title: offers.length > 1 ? many : one,
    first: button(yes, "accept", { unit: unit || null }, "primary"),
    second: button(
      chosen.length > 1 ? say("Not models", "Pas des figurines") : say("Not a model", "Pas une figurine"),
      "dismiss",
    ),
    rest:
      options.length > 1 &&
      html`<${Select}
        bare
        title=${say("Which unit", "Quelle unité")}
        options=${options}
        value=${unit ?? ""}
        onChange=${pick}
      />`,
  };
}

/** @param {Asking} asking */
function mixed({ live: { state }, group, button }) {
  const [one, other] = group.units.map((id) => unitLabel(state, id));
  return {
    title: say("{one} and {other} may have been mixed up", "Confusion possible entre {one} et {other}", { one, other }),
    beside: html`<ul class="legend">
      <li>${one}</li>
      <li>${other}</li>
    </ul>`,
    first: button(say("Right as shown", "C'est correct"), "accept"),
    second: button(say("Swap", "Échanger"), "swap"),
  };
}

/** @param {Asking} asking */
function terrain({ live: { state }, offers: [offer], button }) {
  const piece = byId(state.terrain, offer.terrain);
  const name = { terrain: piece ? terrainName(piece) : say("Terrain", "Décor") };
  const titles = {
    terrain_nudged: say("{terrain} seems to have moved", "{terrain} semble avoir bougé", name),
    terrain_removed: say("{terrain} seems to have gone", "{terrain} semble avoir disparu", name),
    terrain_added: say("New terrain seems to have been placed", "Un nouveau décor semble avoir été posé"),
  };
  return {
    title: titles[offer.kind],
    first: button(say("Update the map", "Mettre la carte à jour"), "accept", {}, "primary"),
    second: button(say("Ignore", "Ignorer"), "dismiss"),
  };
}

/**
 * @param {{live: Snapshot, group: OfferGroup, picked: string[], onPick: (offers: string[]) => void}} props
 * With no offer picked, an answer is for all of them.
 */
export function OfferCard({ live, group, picked, onPick, ...rest }) {
  const [unit, pickUnit] = useState(/** @type {string | null} */ (null));
  const offers = live.offers.filter(({ id }) => group.offers.includes(id));
  const chosen = picked.length ? offers.filter(({ id }) => picked.includes(id)) : offers;
  /** @type {Asking["button"]} */
  const button = (words, answer, more = {}, kind = "") => {
    const reply = () => send("POST offers", { offers: idsOf(chosen), answer, ...more });
    return group.answers.includes(answer) && html`<${Button} kind=${kind} onClick=${reply}>${words}<//>`;
  };
  const word = { gone, arrived, mixed }[group.kind] ?? terrain;
  const parts = word({ live, group, offers, chosen, button }, unit, pickUnit);

  const crop = (/** @type {Offer} */ offer) => {
    const model = byId(live.state.models, offer.model);
    const source = `/api/offers/${encodeURIComponent(offer.id)}/picture.jpg`;
    const picture = html`<img
      key=${offer.id}
      src=${source}
      alt=${model ? label(model) : say("What the camera saw", "Ce que la caméra a vu")}
    />`;
    if (offers.length === 1) return picture;
    const on = picked.includes(offer.id);
    const toggle = () => onPick(toggled(picked, offer.id));
    return html`<button key=${offer.id} type="button" aria-pressed=${on} onClick=${toggle}>${picture}</button>`;
  };
  const kind = `prompt offer ${offers.length > 1 ? "several" : "single"} ${sideClass(live.state, group.side)}`;
  return html`<${Card} kind=${kind} data-offer=${group.kind} title=${parts.title} ...${rest}>
    <div class="crops ${picked.length ? "picking" : ""}">${offers.map(crop)}${parts.beside}</div>
    <div class="chips replies">${parts.first}${parts.second}</div>
    ${parts.rest && html`<div class="chips">${parts.rest}</div>`}
    ${offers.length > 1 && hint(say("To answer for only some, tap their pictures.", "Pour n'en choisir que certaines, touchez leurs images."))}
  <//>`;
}
