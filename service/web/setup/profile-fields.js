/** A unit's profile, as fields and as one line. A listed unit and a model in the game use the same keys. */
import { html } from "../lib/html.js";
import { baseName } from "../lib/names.js";
import { length, say } from "../lib/words.js";
import { BasePicker } from "../play/model-card.js";
import { fieldsOf, LengthField, NumberField, Select, TextField } from "../ui/fields.js";

/** @import { UnitAnswer } from "../lib/openapi.js" */
/** @import { About, Miniature } from "../lib/types.js" */

/** @typedef {Omit<UnitAnswer, "base_shape"> & Pick<Miniature, "keywords" | "base_shape" | "hull">} Profile */

/** Only a start: its length and width appear as soon as it is chosen. */
const SOME_HULL = { base_mm: [100, 60], base_shape: "rectangle" };

/** @returns {Record<string, string>} */
const kindNames = () => ({
  infantry: say("Infantry", "Infanterie"),
  mounted: say("Mounted", "Monté"),
  beast: say("Beast", "Bête"),
  swarm: say("Swarm", "Nuée"),
  monster: say("Monster", "Monstre"),
  vehicle: say("Vehicle", "Véhicule"),
  aircraft: say("Aircraft", "Aérodyne"),
  fortification: say("Fortification", "Fortification"),
});

/** @param {string[]} keywords */
export const kindOf = (keywords) => Object.keys(kindNames()).find((kind) => keywords.includes(kind));

/** @param {Profile} profile */
export function profileLine({ move, oc, base_mm, base_shape, capacity, keywords }) {
  return [
    say("Move {n}", "Mouv. {n}", { n: move == null ? "?" : length(move, 1) }),
    say("OC {n}", "CO {n}", { n: oc ?? "?" }),
    base_mm ? baseName(base_mm, base_shape) : say("Base ?", "Socle ?"),
    kindNames()[kindOf(keywords) ?? ""],
    capacity && say("Carries {n}", "Transporte {n}", { n: capacity }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {{about: About, profile: Profile, only?: string[], unsure?: string[], onChange: (changes: Partial<Profile>) => unknown}} props
 *   `only` limits the fields to these keys, and those in `unsure` are marked
 */
export function ProfileFields({ about, profile, only, unsure = [], onChange }) {
  const { keywords } = profile;
  const kind = kindOf(keywords);
  const field = fieldsOf(profile, onChange);
  const bases = [
    [{}, "?"],
    [SOME_HULL, say("A hull or a tray…", "Une coque ou un plateau…")],
    ...about.base_sizes_mm.map((base_mm) => [{ base_mm, base_shape: null }, baseName(base_mm)]),
  ];
  const fields = {
    move: field(LengthField, "move", say("Move", "Mouvement")),
    oc: field(NumberField, "oc", say("Objective control", "Contrôle d'objectif")),
    base_mm:
      profile.base_mm || profile.hull
        ? html`<${BasePicker} about=${about} base=${profile} onChange=${onChange} />`
        : html`<${Select} title=${say("Base", "Socle")} options=${bases} value="" onChange=${onChange} />`,
    keywords: html`<${Select}
      title=${say("Kind", "Type")}
      options=${[...(kind ? [] : [[undefined, "?"]]), ...Object.entries(kindNames())]}
      value=${kind}
      onChange=${(chosen) => onChange({ keywords: [chosen, ...keywords.filter((word) => !(word in kindNames()))] })}
    />`,
    leadership: field(NumberField, "leadership", say("Leadership", "Commandement")),
    capacity: field(NumberField, "capacity", say("Transport capacity", "Capacité de transport")),
    allKeywords: html`<${TextField}
      title=${say("Keywords, with commas between", "Mots-clés (anglais), séparés par des virgules")}
      value=${keywords.join(", ")}
      onChange=${(typed) => onChange({ keywords: typed.toLowerCase().match(/[^,\s]([^,]*[^,\s])?/g) ?? [] })}
    />`,
  };
  return (only ?? Object.keys(fields)).map(
    (key) => html`<div key=${key} class="stat ${key} ${unsure.includes(key) ? "guessed" : ""}">${fields[key]}</div>`,
  );
}
