/** The settings of the tool in hand. */
import { html } from "../lib/html.js";
import { fromInches, number, say } from "../lib/words.js";
import { Segments } from "../ui/controls.js";
import { LengthField, NumberField, Select } from "../ui/fields.js";
import { squadsAmong } from "./pair-tools.js";

/** @import { Measuring } from "./measuring.js" */

const USUAL_RANGES_IN = [6, 9, 12, 18, 24];

/** Models, or their units. @param {{measuring: Measuring}} props */
export function Scope({ measuring: { parties, tool, whole, turn } }) {
  const [first, second] = squadsAmong(parties);
  if (!tool?.dials?.includes("scope") || !(first || second)) return null;
  const options = [
    ["models", say("By model", "Par figurine")],
    ...(first && second ? [["first", say("Unit to model", "Unité à figurine")]] : []),
    ["units", say("By unit", "Par unité")],
  ];
  const value = !whole.includes(true) ? "models" : second && !whole[1] ? "first" : "units";
  return html`<${Segments}
    title=${say("Measure", "Mesurer")}
    options=${options}
    value=${value}
    onChange=${(scope) => turn({ scope })}
  />`;
}

/** @param {{measuring: Measuring}} props */
export function Dials({ measuring: { tool, dials, parties, turn, moveBy } }) {
  const uses = (/** @type {string} */ name) => tool?.dials?.some((each) => each === name);
  const dial = (/** @type {string} */ name, /** @type {string} */ title, Field = LengthField, more = {}) => {
    const set = (value) => (value !== null || name === "sight") && turn({ [name]: value && Number(value.toFixed(4)) });
    return uses(name) && html`<${Field} title=${title} value=${dials[name]} onChange=${set} ...${more} />`;
  };
  const range = say("Range", "Portée");
  const presets = USUAL_RANGES_IN.map((inches) => [inches, number(fromInches(inches), 0)]);
  const between = uses("inches") && parties.length === 2;
  return html`<div class="dials ${between ? "with-presets" : ""}">
    ${between && html`<${Segments} title=${say("Usual lengths", "Longueurs usuelles")} options=${presets} value=${dials.inches} onChange=${(inches) => turn({ inches })} />`}
    ${dial("inches", range, LengthField, { bare: between })}${dial("reach", range)}
    ${dial("sight", range, LengthField, { placeholder: say("any", "toute") })}
    ${dial("scatter", say("Scatter", "Déviation"))}${dial("hits", say("Hits", "Touches"), NumberField)}
    ${tool?.modes && html`<${Select} title=${say("Kind of move", "Type de mouvement")} options=${tool.modes} value=${tool.mode} onChange=${moveBy} />`}
  </div>`;
}
