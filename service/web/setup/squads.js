/** Which bases Tapeless takes for which unit. It asks about one doubtful squad at a time, and each answer narrows the rest. */
import { send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { label } from "../lib/names.js";
import { say } from "../lib/words.js";
import { Label } from "../table/layers.js";
import { middle, onTable } from "../table/shapes.js";
import { Button, Card } from "../ui/controls.js";
import { SwapZones } from "./deployment.js";

/** @import { Snapshot, State } from "../lib/types.js" */
/** @import { View } from "../table/view.js" */
/** @typedef {import("../lib/openapi.js").ProposedSquad} Squad */

const NAME_PX = 70; // with less room for each squad, the names would cover one another

/** @param {State} state @param {Squad["choices"][0]} choice */
function named({ units }, choice) {
  return choice
    .flatMap(({ unit }) => units.filter(({ id }) => id === unit))
    .map((unit) => {
      const twins = units.filter(({ name, side }) => name === unit.name && side === unit.side);
      return twins.length > 1 ? `${label(unit)} (${twins.indexOf(unit) + 1})` : label(unit);
    })
    .join(" + ");
}

/** @param {Snapshot} live @param {string} side its doubts come first */
export function useSquads({ state, event }, side) {
  const loose = new Set(state.models.filter((model) => onTable(model) && !model.unit).map(({ id }) => id));
  const wanted = loose.size > 0 && state.models.some((model) => model.unit && model.status === "reserve");
  const last = useReply("GET game/units/proposal", wanted && {}, event).value ?? [];
  // The last reply stays until the next has come, so what has been answered since is taken out of it.
  const open = new Set(state.models.filter((model) => model.status === "reserve").map((model) => model.unit));
  const squads = last
    .map((squad) => ({
      ...squad,
      choices: squad.choices.filter((choice) => choice.every(({ unit }) => open.has(unit))),
    }))
    .filter((squad) => squad.choices.length && squad.models.every((id) => loose.has(id)));
  const doubtful = squads.filter(({ sure }) => !sure);
  const asked = doubtful.find((squad) => squad.side === side) ?? doubtful.at(0);
  const kinds = Object.fromEntries(
    doubtful.flatMap((squad) => squad.models.map((id) => [id, squad === asked ? "asked squad" : "doubtful"])),
  );
  const draw = (/** @type {View} */ view) => {
    const widthPx = (view.project(state.table.width, 0)[0] - view.project(0, 0)[0]) / view.px;
    if (Math.abs(widthPx) < (NAME_PX * squads.length) / 2) return null;
    return squads.map(({ models, choices, sure }) => {
      const at = middle(state.models.filter(({ id }) => models.includes(id)).map(({ x, y }) => [x, y]));
      return html`<${Label} view=${view} at=${at} kind="name ${sure ? "" : "over"}"
        >${sure ? named(state, choices[0]) : "?"}<//
      >`;
    });
  };
  return { asked, doubts: doubtful.length, sure: squads.filter(({ sure }) => sure), kinds, draw };
}

/** @param {{state: State, squads: ReturnType<typeof useSquads>, onSelect: (squad: Squad) => void}} props */
export function SquadCards({ state, squads: { asked, doubts, sure }, onSelect }) {
  const assign = (/** @type {Squad["choices"][0]} */ units) => send("POST game/units/several", { units });
  const title = say("Which unit is lit?", "Quelle unité est en surbrillance ?");
  const left = html`<span class="tag">${say("{n} in doubt", "{n} en doute", { n: doubts })}</span>`;
  return html`${
    asked &&
    html`<${Card} kind="prompt" title=${title} aside=${left} data-squad=${asked.models.join(" ")}>
      <div class="chips">
        ${asked.choices.map((choice) => html`<${Button} kind="chip primary" onClick=${() => assign(choice)}>${named(state, choice)}<//>`)}
        <${Button} kind="chip" onClick=${() => onSelect(asked)}>${say("Another…", "Une autre…")}<//>
      </div>
      <p class="hint">
        ${asked.unseen > 0 && say("Models not found: {n}.", "Figurines introuvables : {n}.", { n: asked.unseen })}${" "}
        ${say("If the wrong models are lit, draw a loop round the unit.", "Si ce ne sont pas les bonnes figurines, entourez l'unité.")}
      </p>
    <//>`
  }
  ${
    sure.length > 0 &&
    html`<${Card} title=${say("Recognised by count and base", "Reconnues à l'effectif et au socle")}>
      <div class="chips">
        ${sure.map((squad) => html`<${Button} kind="chip" onClick=${() => onSelect(squad)}>${named(state, squad.choices[0])}<//>`)}
      </div>
      <${Button} kind=${asked ? "" : "primary"} onClick=${() => assign(sure.flatMap(({ choices }) => choices[0]))}>
        ${say("Accept these units", "Accepter ces unités")}
      <//>
    <//>`
  }
  ${(asked || sure.length > 0) && html`<${SwapZones} state=${state} />`}`;
}
