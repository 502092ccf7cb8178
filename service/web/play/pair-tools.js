/** The questions about two things. */
import { act } from "../lib/api.js";
import { idsOf } from "../lib/lists.js";
import { say } from "../lib/words.js";
import { hasArcs, unitOf } from "./parties.js";
import { applicable, ask, tool } from "./tool.js";

/** @import { Party } from "./parties.js" */
/** @import { Context, Dials, Tool } from "./tool.js" */

/** @type {Partial<Tool>} */
const SCOPED = { dials: ["scope"] };

/** Whether each of the picked things could stand for a whole unit. Two of one unit can't. @param {Party[]} picked */
export const squadsAmong = (picked) =>
  picked.map(
    ({ unit }) => unit.length > 1 && !picked.every(({ model }, _, all) => all[1] && model && unit.includes(model)),
  );

/** Whether each does. @param {Party[]} picked @param {Dials["scope"]} scope */
export const wholeUnits = (picked, scope) =>
  squadsAmong(picked).map((squad, index) => squad && (scope === "units" || (scope === "first" && !index)));

/** @param {Context} context @param {Party} from @param {Party} to @returns {Tool[]} */
export function pairTools({ state, rules, now, dials, player }, from, to) {
  const whole = wholeUnits([from, to], dials.scope);
  const [a, b] = [from, to].map(({ id, model }, index) => (model && whole[index] ? unitOf(state, model) : id));
  // A garrison measures and shoots from its building.
  const shooter = from.piece && from.model ? from.model.id : a;
  const range = (/** @type {string} */ id, /** @type {string} */ title, wanted = false, args = {}) =>
    tool(id, title, wanted, ask("within", { a: shooter, b, inches: dials.inches, ...args }), {
      dials: ["scope", "inches"],
    });

  const friends = Boolean(from.model?.side) && from.model?.side === to.model?.side;
  const mayBeCharged = {
    model: true,
    objective: rules.mission.objectives.impassable,
    terrain: rules.terrain.garrison?.armour[to.piece?.kind ?? ""],
  }[to.kind];
  const charges = from.kind === "model" && mayBeCharged && !friends;
  const shoots = from.model && to.kind === "model" && !friends;
  const distance = tool("distance", say("Distance", "Distance"), true, ask("distance", { a: shooter, b }), SCOPED);
  if (charges) distance.questions.push(ask("charge", { a, b }));
  // A ruler gives a length alone: a fingertip is too blunt for a verdict.
  if ([from, to].some(({ kind }) => kind === "point" || kind === "edge")) return [distance];

  const carries = (to.model?.capacity ?? Number(to.model?.keywords.includes("transport"))) > 0;
  const boards = rules.transports && from.kind === "model" && to.kind === "model" && friends && carries;
  const embark = () => act("status", { models: idsOf(from.unit), status: "embarked", inside: to.id });
  const { counts } = rules.mission.control;
  const mayEmbark = ask("embark", { unit: from.id, transport: to.id });
  return applicable([
    boards &&
      tool("embark", say("May it embark?", "Peut-elle embarquer ?"), now.moving, mayEmbark, {
        action: player ? { title: say("Embark", "Embarquer"), run: embark } : undefined,
      }),
    distance,
    shoots &&
      tool("cover", say("Sight and cover", "Vue et couvert"), true, ask("cover", { shooter, target: b }), SCOPED),
    charges &&
      tool("charge", say("Charge route", "Trajet de charge"), now.charging, ask("charge", { a, b, via: dials.taps }), {
        ...SCOPED,
        aim: say("Tap the table to add a waypoint.", "Touchez la table pour ajouter un point de passage."),
      }),
    range("within", say("Within…", "À portée de…"), true),
    range("wholly", say("Wholly within…", "Entièrement à…"), to.kind !== "model", { wholly: true }),
    whole[0] && range("mostly", say("Mostly within…", "En majorité à…"), counts === "majority", { majority: true }),
    to.kind === "model" &&
      hasArcs(to.model) &&
      tool("arc", say("In which arc?", "Dans quel arc ?"), true, ask("arcs", { model: to.id, other: a }), SCOPED),
  ]);
}
