/** Reading an army list, and checking it unit by unit. Nothing is taken from a list unseen. */
import { send } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { sideName } from "../lib/names.js";
import { number, said, say } from "../lib/words.js";
import { Button, Dialog, FileButton, hint, warning } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { fieldsOf, Toggle } from "../ui/fields.js";
import { ListedUnit } from "./listed-unit.js";
import { kindOf } from "./profile-fields.js";

/** @import { Roster, RosterUnit, UnitAnswer } from "../lib/openapi.js" */
/** @import { About, Snapshot } from "../lib/types.js" */

/**
 * @typedef {ReturnType<typeof toCheck> & {newlyAnswered?: boolean}} UnitRow
 * @typedef {Partial<Omit<Roster, "units">> & {units: UnitRow[], alone?: boolean, replace?: boolean}} Draft
 */

const BLANK = { name: "", models: 1, points: null, attached_to: null, answer: {} };
const EMPTY = { keywords: [], groups: [], flags: [], unsure: [], suggestions: [], can_lead: [] };

/** What the page adds to a unit as read. Answers are kept under `listedAs`, whatever the player renames it. */
function toCheck(/** @type {Partial<RosterUnit>} */ read = {}) {
  const unit = { ...BLANK, ...EMPTY, ...read };
  return { ...unit, listedAs: unit.name, asked: unit.unsure, remembered: Object.keys(unit.answer).length > 0 };
}

/** One answer serves every unit of that name, but for a value that the list gave it differently. */
function withProfile(/** @type {UnitRow[]} */ units, /** @type {number} */ index, { hull, ...changes }) {
  const edited = units[index];
  const isLike = (/** @type {UnitRow} */ unit) =>
    unit.listedAs &&
    unit.listedAs === edited.listedAs &&
    Object.keys(changes).every((key) => String(unit[key]) === String(edited[key]));
  const answered = (/** @type {UnitRow} */ unit) => ({
    ...unit,
    ...changes,
    unsure: unit.asked.filter((key) => (key in changes ? changes[key] === null : unit.unsure.includes(key))),
    answer: { ...unit.answer, ...changes },
    newlyAnswered: true,
  });
  return units.map((unit) => (unit === edited || isLike(unit) ? answered(unit) : unit));
}

const remember = (/** @type {[string, UnitAnswer][]} */ answers) =>
  send("PUT rosters/answers", { units: Object.fromEntries(answers) });

/** A draft is text, and a list's file may be a zip. @param {Blob} file */
const packed = async (file) =>
  Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
const unpacked = (/** @type {string} */ text) => new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);

/** @param {{live: Snapshot, about: About, side: string, byHand: boolean, onClose: () => void}} props */
export function ArmyListDialog({ live: { state, game }, about, side, byHand, onClose }) {
  const name = `${byHand ? "typed" : "read"} list ${side}`;
  const [roster, setRoster] = useDraft(name, /** @type {Draft | null} */ (byHand ? { units: [toCheck()] } : null));
  const [source, setSource] = useDraft(`${name} file`, "");
  const [pasted, setPasted] = useDraft(`${name} text`, "");
  const read = async (/** @type {Blob} */ file) => {
    const found = await send("POST rosters", file);
    if (!found) return;
    const bytes = await packed(file);
    setRoster({ ...found, units: found.units.map(toCheck) });
    setSource(bytes);
  };
  const discard = () => {
    setRoster(null);
    setSource(null);
  };
  const title = say("Army of {side}", "Armée de {side}", { side: sideName(state, side) });
  if (!roster) {
    const drop = (event) => {
      if (!event.dataTransfer.files[0]) return;
      event.preventDefault();
      read(event.dataTransfer.files[0]);
    };
    return html`<${Dialog} title=${title} onClose=${onClose}>
      ${hint(say("BattleScribe, New Recruit, the official app, WTC text or a spreadsheet's CSV.", "BattleScribe, New Recruit, l'application officielle, le texte WTC ou le CSV d'un tableur."))}
      <textarea
        rows="9"
        aria-label=${say("Army list", "Liste d'armée")}
        placeholder=${say("Paste the list, or drop its file here", "Collez la liste, ou déposez son fichier ici")}
        value=${pasted}
        onInput=${(event) => setPasted(event.currentTarget.value)}
        onDragOver=${(event) => event.preventDefault()}
        onDrop=${drop}
      />
      <div class="row">
        <${FileButton} onFile=${read}>${say("Choose a file", "Choisir un fichier")}<//>
        <${Button} kind="primary" disabled=${!pasted.trim()} onClick=${() => read(new Blob([pasted]))}
          >${say("Read the list", "Lire la liste")}<//
        >
      </div>
    <//>`;
  }

  const update = (/** @type {(units: UnitRow[]) => UnitRow[]} */ changed) =>
    setRoster((last) => last && { ...last, units: changed(last.units) });
  const lookUp = async (/** @type {string} */ listedAs, /** @type {UnitAnswer} */ answer) => {
    const found = (await remember([[listedAs, answer]])) && (await send("POST rosters", unpacked(source)));
    if (!found) return;
    const renewed = (/** @type {UnitRow} */ unit, /** @type {number} */ at) => {
      const { name, models, points, guessed, attached_to } = unit;
      const fresh = unit.listedAs === listedAs ? toCheck(found.units[at]) : unit;
      return { ...fresh, name, models, points, guessed, attached_to, can_lead: found.units[at]?.can_lead ?? [] };
    };
    setRoster((last) => last && { ...last, flags: found.flags, credit: found.credit, units: last.units.map(renewed) });
  };
  const { alone = game.rules.name.startsWith("kill-team"), replace = !byHand } = roster;
  const field = fieldsOf({ alone, replace }, (changes) => setRoster({ ...roster, ...changes }));
  const fielded = roster.units.filter((unit) => unit.models);
  const sum = (/** @type {"models" | "points"} */ key) => fielded.reduce((total, unit) => total + (unit[key] ?? 0), 0);
  const unsure = [...new Set(fielded.filter((unit) => unit.unsure.length).map((unit) => unit.name))];
  const hasGaps = fielded.some(
    (unit) => unit.oc == null || unit.move == null || !unit.base_mm || !kindOf(unit.keywords),
  );
  const rows = roster.units.map(
    (unit, index) =>
      html`<${ListedUnit}
        about=${about}
        units=${roster.units}
        index=${index}
        alone=${alone}
        onChange=${(changes) => update((units) => units.map((old, at) => (at === index ? { ...old, ...changes } : old)))}
        onProfile=${(changes) => update((units) => withProfile(units, index, changes))}
        onLookUp=${(answer) => lookUp(unit.listedAs, answer)}
      />`,
  );
  const confirm = async () => {
    const units = roster.units.map((unit, index) => ({
      ...unit,
      name: unit.name || say("Unit {n}", "Unité {n}", { n: index + 1 }),
    }));
    const answered = units.filter((unit) => unit.newlyAnswered && unit.listedAs);
    if (answered.length && !(await remember(answered.map((unit) => [unit.listedAs, unit.answer])))) return;
    const { faction, credit } = roster;
    if (!(await send("POST game/armies", { side, units, faction, credit, alone, replace }))) return;
    onClose();
    discard();
    setPasted(null);
  };
  return html`<${Dialog} title=${title} onClose=${onClose}>
    ${hint(say("Check each count against the models in your case. A count of 0 leaves a unit out.", "Comparez chaque effectif aux figurines de votre mallette. Un effectif de 0 écarte l'unité."))}
    <${Credit} credit=${roster.credit} />
    ${roster.flags?.map((flag) => warning(said(flag)))}
    <div class="roster">
      <div class="roster-row hint" aria-hidden="true">
        <span>${say("Unit", "Unité")}</span><span>${say("Models", "Fig.")}</span><span>${say("Points", "Points")}</span>
      </div>
      <ul>
        ${rows}
      </ul>
    </div>
    <${Button} icon="plus" onClick=${() => update((units) => [...units, toCheck()])}
      >${say("Another unit", "Une autre unité")}<//
    >
    ${field(Toggle, "alone", say("Each model acts alone", "Chaque figurine agit seule"))}
    ${state.units.some((unit) => unit.side === side) && field(Toggle, "replace", say("Replace the army that {side} has", "Remplacer l'armée actuelle de {side}", { side: sideName(state, side) }))}
    ${unsure.length > 0 && warning(say("Still to check: {names}.", "Reste à vérifier : {names}.", { names: unsure.join(", ") }))}
    ${hasGaps && hint(say("Where nothing is given, a model is infantry with OC 1 and the rules' usual Move, on a 32 mm base until the camera measures it.", "Sans indication, une figurine est de l'infanterie de CO 1, au Mouvement habituel des règles, sur un socle de 32 mm tant que la caméra ne l'a pas mesuré."))}
    <${Button} kind="primary" onClick=${confirm}
      >${say("Confirm {n} models, {points} points", "Confirmer {n} figurines, {points} points", { n: sum("models"), points: number(sum("points")) })}<//
    >
    <${Button} kind="quiet" onClick=${discard}>${say("Start again", "Recommencer")}<//>
  <//>`;
}
