/** Which questions can be asked about what is picked. The rule set says which apply; the server answers them. */
import { say } from "../lib/words.js";
import { bringTool } from "./handling.js";
import { modelTools, viewTool } from "./model-tools.js";
import { pairTools } from "./pair-tools.js";
import { byUnit, inside } from "./parties.js";
import { applicable, ask, tool } from "./tool.js";

/** @import { Party } from "./parties.js" */
/** @import { Context, Tool } from "./tool.js" */

export const RULER = "ruler";

/** With something picked, the first that is wanted answers at once. @param {Context} context @param {Party[]} picked @returns {Tool[]} */
export function toolsFor(context, [first, second]) {
  if (!first) return [ruler(context), ...wholeTable(context)];
  if (first.kind === "point" || first.kind === "edge") return [ruler(context, first, second)];
  if (second) return [...pairTools(context, first, second), ruler(context, first, second)];
  return [...(first.kind === "model" ? modelTools : placeTools)(context, first), ruler(context, first)];
}

/** @param {Context} context @param {Party} [first] @param {Party} [second] @returns {Tool} */
function ruler(context, first, second) {
  const distance = first && second && pairTools(context, first, second).find(({ id }) => id === "distance");
  const [from, to] = [
    say(
      "Tap where it starts: any spot, a base or an objective.",
      "Touchez son départ : un point, un socle ou un objectif.",
    ),
    say("Tap where it ends. Beyond the table means its edge.", "Touchez son arrivée. Hors de la table, c'est le bord."),
  ];
  return {
    ...tool(RULER, say("Ruler", "Règle"), second?.kind !== "model", distance?.questions[0]),
    aim: second ? say("Tap to measure again.", "Touchez pour mesurer à nouveau.") : first ? to : from,
    dials: distance?.dials,
  };
}

/** @param {Context} context @returns {Tool[]} */
function wholeTable(context) {
  const { state, game, rules, now } = context;
  const side = now.idle ? undefined : game.side;
  const reserves = state.models.filter((model) => model.status === "reserve" && side && model.side === side);
  return applicable([
    tool("control", say("Objectives", "Objectifs"), true, ask("control")),
    rules.coherency && tool("coherency", say("Coherency", "Cohésion"), now.moving || now.fighting, ask("coherency")),
    tool("melee", say("Melees", "Mêlées"), now.fighting, ask("melee")),
    rules.battle_shock &&
      tool(
        "shock",
        say("Battle-shock", "Ébranlement"),
        now.is(rules.battle_shock.phase),
        ask("battle_shock", { side }),
      ),
    rules.rout && tool("rout", say("Rout", "Déroute"), false, ask("rout")),
    ...byUnit(state, reserves).map((models) => ({
      ...bringTool(context, models),
      wanted: now.moving && game.round >= rules.reserves.first_round,
    })),
    tool("checks", say("Check the set-up", "Vérifier la mise en place"), game.stage === "setup", ask("checks")),
    tool("result", say("Who is winning", "Qui mène"), game.stage !== "setup", ask("result")),
  ]);
}

/** An objective or a piece of terrain. @param {Context} context @param {Party} place @returns {Tool[]} */
function placeTools(context, { id, piece, model }) {
  if (!piece) return [tool("control", say("Who holds it", "Qui le tient"), true, ask("control"))];
  return applicable([
    context.rules.terrain.garrison?.armour[piece.kind] &&
      tool("garrison", say("Garrison", "Garnison"), true, ask("garrison", { terrain: id })),
    model && viewTool(context, model.id),
    ...byUnit(context.state, inside(context.state, id)).map((models) => bringTool(context, models)),
  ]);
}
