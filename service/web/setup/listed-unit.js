/** One unit of a list that is being checked: its count, its profile, and whatever the list left open. */
import { useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { said, say } from "../lib/words.js";
import { clamp } from "../table/shapes.js";
import { Button, Chip, warning } from "../ui/controls.js";
import { fieldsOf, NumberField, Select, TextField } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";
import { ProfileFields, profileLine } from "./profile-fields.js";

/** @import { UnitAnswer } from "../lib/openapi.js" */
/** @import { About } from "../lib/types.js" */
/** @import { UnitRow } from "./army-list.js" */

const MOST_MODELS = 200;

/**
 * @param {object} props
 * @param {About} props.about
 * @param {UnitRow[]} props.units the whole list
 * @param {number} props.index
 * @param {boolean} props.alone each model acts alone, so nobody leads
 * @param {(changes: Partial<UnitRow>) => void} props.onChange for this unit
 * @param {(changes: UnitAnswer) => void} props.onProfile for all that are like it
 * @param {(answer: UnitAnswer) => Promise<unknown>} props.onLookUp reads it afresh with this answer
 */
export function ListedUnit({ about, units, index, alone, onChange, onProfile, onLookUp }) {
  const unit = units[index];
  const [open, setOpen] = useState(false);
  const field = fieldsOf(unit, onChange);
  const count = (/** @type {number | null} */ models) =>
    onChange({ models: clamp(Math.round(models ?? 0), 0, MOST_MODELS), guessed: false });
  const flags = unit.flags.filter(({ code }) => (code.startsWith("count") ? unit.guessed : unit.unsure.length));
  const isLed = units.some(({ attached_to }) => attached_to === index);
  const mayLead = !alone && !isLed && (open || unit.can_lead.length > 0 || unit.attached_to !== null);
  const isUnknown = unit.flags.some(({ code }) => code === "datasheet_missing");
  const details = html`
    ${flags.map((flag) => warning(said(flag)))}
    <div class="chips">
      ${unit.suggestions.map(
        (datasheet) =>
          html`<${Chip} onClick=${() => onLookUp({ datasheet })}
            >${say("Use {name}", "Prendre {name}", { name: datasheet })}<//
          >`,
      )}
    </div>
    <div class="form">
      <${ProfileFields}
        about=${about}
        profile=${unit}
        only=${open ? undefined : unit.asked}
        unsure=${unit.unsure}
        onChange=${onProfile}
      />
      ${
        (isUnknown || (open && (unit.datasheet || unit.asked.length > 0))) &&
        html`<div class="stat wide">
          <${TextField}
            title=${say("Its datasheet's name, in English", "Nom anglais de sa fiche technique")}
            value=${unit.answer.datasheet ?? unit.datasheet}
            onChange=${(name) => onLookUp({ datasheet: name || null })}
          />
        </div>`
      }
      ${mayLead && html`<div class="stat wide">${field(Select, "attached_to", say("Joins", "Rejoint"), { options: bodyguards(units, index) })}</div>`}
    </div>
    ${
      unit.remembered &&
      html`<div class="remembered hint">
        ${say("Your answer is remembered.", "Votre réponse est mémorisée.")}
        <${Button} kind="chip" onClick=${() => onLookUp({})}>${say("Forget it", "L'oublier")}<//>
      </div>`
    }
  `;
  return html`<li data-listed=${unit.name}>
    <div class="roster-row">
      <${TextField} bare title=${say("Unit", "Unité")} value=${unit.name} onChange=${(name) => onChange({ name })} />
      <div class=${unit.guessed ? "guessed" : ""}>
        <${NumberField} bare title=${say("Models", "Fig.")} value=${unit.models} onChange=${count} />
      </div>
      ${field(NumberField, "points", say("Points", "Points"), { bare: true })}
    </div>
    <button type="button" class="profile-line" aria-expanded=${open} onClick=${() => setOpen(!open)}>
      ${profileLine(unit)}<${Icon} name="pencil" />
    </button>
    ${unit.models > 0 && details}
  </li>`;
}

/** The units that its datasheet names come first. The others stay, since the data may be behind the rules. */
function bodyguards(/** @type {UnitRow[]} */ units, /** @type {number} */ index) {
  const { can_lead, attached_to } = units[index];
  const free = [...new Set([...can_lead, ...units.keys()])].filter(
    (at) => at === attached_to || (at !== index && units[at].models && units[at].attached_to === null),
  );
  const title = (/** @type {number} */ at) => {
    const twins = [...units.keys()].filter((other) => units[other].name === units[at].name);
    const name = twins.length > 1 ? `${units[at].name} (${twins.indexOf(at) + 1})` : units[at].name;
    const isOdd = can_lead.length && !can_lead.includes(at);
    return isOdd ? say("{name}, not on its datasheet", "{name}, hors de sa fiche", { name }) : name;
  };
  return [[null, say("No unit", "Aucune unité")], ...free.map((at) => [at, title(at)])];
}
