/** A unit's details. */
import { act, edit, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { idsOf, withChange } from "../lib/lists.js";
import { label } from "../lib/names.js";
import { say } from "../lib/words.js";
import { onTable } from "../table/shapes.js";
import { Button, Dialog } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { fieldsOf, NumberField, Select, TextField, Toggle } from "../ui/fields.js";
import { ProfileFields } from "./profile-fields.js";

/** @import { About, Miniature, Rules, State, Unit } from "../lib/types.js" */

/** @param {{state: State, about: About, rules: Rules, unit: Unit, onClose: () => void}} props */
export function UnitDialog({ state, about, rules, unit, onClose }) {
  const credit = useReply("GET game/credit", {}).value;
  const members = state.models.filter((model) => model.unit === unit.id);
  const sample = members.find(onTable) ?? members[0];
  const change = (/** @type {Partial<Unit>} */ changes) => edit({ units: withChange(state.units, unit.id, changes) });
  const field = fieldsOf(unit, change);
  const changeAll = (/** @type {Partial<Miniature>} */ changes) =>
    edit({ models: members.map(({ id }) => ({ id, ...changes })) });
  const repoint = (/** @type {number | null} */ points) =>
    edit({
      units: withChange(state.units, unit.id, { points }),
      models: members.map(({ id }) => ({ id, points: points === null ? null : points / members.length })),
    });
  const disband = () =>
    edit({
      units: withChange(state.units, unit.id, null).map((other) =>
        other.leads === unit.id ? { ...other, leads: null } : other,
      ),
      models: members.filter(onTable).map(({ id }) => ({ id, unit: null, name: null })),
      remove: members.filter((model) => !onTable(model)).map(({ id }) => id),
    });
  const roles = Object.entries({
    troops: say("Troops", "Troupes"),
    elite: say("Elite", "Élite"),
    support: say("Support", "Soutien"),
    "fast-attack": say("Fast attack", "Attaque rapide"),
    transport: say("Transport", "Transport"),
    flyer: say("Flyer", "Volant"),
    "lord-of-war": say("Lord of war", "Seigneur de guerre"),
  });
  const bodyguards = state.units.filter(({ id, side, leads }) => side === unit.side && id !== unit.id && !leads);
  const mayLead = bodyguards.length > 0 && !state.units.some(({ leads }) => leads === unit.id);
  const joinable = [[null, say("No unit", "Aucune unité")], ...bodyguards.map((other) => [other.id, label(other)])];
  const sizes = new Set(members.map((model) => String([model.base_mm, model.base_shape])));
  return html`<${Dialog} title=${label(unit)} onClose=${onClose}>
    <div class="form">
      ${field(TextField, "name", say("Name", "Nom"))}
      <${NumberField} title=${say("Points", "Points")} value=${unit.points} onChange=${repoint} />
      ${rules.formations && field(TextField, "formation", say("Formation", "Formation"))}
      ${rules.formations && field(Select, "role", say("Role", "Rôle"), { options: roles })}
      ${sample && html`<${ProfileFields} about=${about} profile=${sample} onChange=${changeAll} />`}
      ${mayLead && html`<div class="stat wide">${field(Select, "leads", say("Joins", "Rejoint"), { options: joinable })}</div>`}
    </div>
    ${sizes.size > 1 && sample.base_mm && html`<${Button} onClick=${() => changeAll({ base_mm: sample.base_mm, base_shape: sample.base_shape ?? null, hull: null })}>${say("Its bases differ: give them all this one", "Ses socles diffèrent : donner celui-ci à tous")}<//>`}
    ${field(Toggle, "scoring", say("A scoring unit", "Unité opérationnelle"))}
    ${rules.formations && field(Toggle, "detached", say("Split from a transport formation", "Détachée d'une formation de transport"))}
    ${members.some(onTable) && html`<${Button} onClick=${() => act("status", { models: idsOf(members.filter(onTable)), status: "reserve" })}>${say("Put it in reserve", "La mettre en réserve")}<//>`}
    <${Button} kind="danger" icon="trash" onClick=${disband}>${say("Delete the unit", "Supprimer l'unité")}<//>
    <${Credit} credit=${credit} />
  <//>`;
}
