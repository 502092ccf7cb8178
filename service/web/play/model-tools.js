/** The questions about one model. */
import { byId } from "../lib/lists.js";
import { length, said, say } from "../lib/words.js";
import { bringTool } from "./handling.js";
import { wholeUnits } from "./pair-tools.js";
import { byUnit, hasArcs, inside, unitOf } from "./parties.js";
import { applicable, ask, tool } from "./tool.js";

/** @import { Miniature, Question } from "../lib/types.js" */
/** @import { Party } from "./parties.js" */
/** @import { Context, Tool } from "./tool.js" */

/** @param {Context} context @param {Party} party @returns {Tool[]} */
export function modelTools(context, party) {
  const { state, game, rules, now, dials } = context;
  const [model, miniature] = [party.id, /** @type {Miniature} */ (party.model)];
  const { inches, sight } = dials;
  const unit = wholeUnits([party], dials.scope)[0] ? unitOf(state, miniature) : model;
  const formation = byId(state.units, miniature.unit)?.formation;
  const around = ask("area", { name: String(inches), model });
  const hiding = rules.hiding
    ? say("Can it hide?", "Peut-elle se cacher ?")
    : say("Is it hidden?", "Est-elle cachée ?");
  const targets = ask("targets", { shooter: model, inches: sight });
  const arrival = ask("arrival", { model, round: game.round || null });
  return applicable([
    tool("around", say("Within {length}", "À {length}", { length: length(inches) }), true, around, {
      dials: ["inches"],
    }),
    ...byUnit(state, inside(state, model)).map((models) => bringTool(context, models)),
    ...moveTools(context, miniature),
    { ...viewTool(context, unit), dials: ["scope", "sight"] },
    tool("targets", say("Valid targets", "Cibles éligibles"), now.shooting && (rules.orders || rules.hiding), targets, {
      dials: ["sight"],
    }),
    (rules.hiding || rules.terrain.sight.concealment) &&
      tool("hide", hiding, now.moving || now.shooting, ask("hide", { model })),
    hasArcs(miniature) && tool("arcs", say("Arcs", "Arcs"), true, ask("arcs", { model })),
    ...Object.keys(rules.areas).map((name) => areaTool(context, name, model)),
    ...Object.keys(rules.templates).map((name) => templateTool(context, name, miniature)),
    rules.coherency &&
      party.unit.length > 1 &&
      tool(
        "unit",
        say("Coherency", "Cohésion"),
        now.moving || now.fighting,
        ask("coherency", { group: miniature.unit }),
      ),
    rules.formations &&
      formation &&
      tool("formation", say("Formation", "Formation"), true, ask("coherency", { group: formation })),
    tool("edge", say("To the edge", "Jusqu'au bord"), false, ask("distance", { a: unit, b: "edge" }), {
      dials: ["scope"],
    }),
    tool("placement", say("May it stand here?", "Peut-elle se tenir ici ?"), false, ask("placement", { model })),
    tool("arrival", say("May it arrive here?", "Peut-elle arriver ici ?"), false, arrival),
  ]);
}

/** @param {Context} context @param {string} looker @returns {Tool} */
export const viewTool = ({ now, dials }, looker) => ({
  ...tool("view", say("What it sees", "Ce qu'elle voit"), now.shooting, ask("view", { looker, inches: dials.sight })),
  dials: ["sight"],
});

/** A range for each kind of move that the rules have, and a route by any of them. @param {Context} context @param {Miniature} miniature @returns {Tool[]} */
function moveTools({ rules, now, dials }, { id: model, markers }) {
  const { pile_in: pileIn, consolidate, phase } = rules.fight_moves;
  const sprints = now.idle || now.mode === "sprint";
  const [sprint, sprintRange] = rules.markers.advanced
    ? [say("Advance", "Avance"), say("Advance range", "Portée d'avance")]
    : [say("Sprint", "Sprint"), say("Sprint range", "Portée de sprint")];
  /** @type {{mode: string, name: string, range?: string, exists: unknown, wanted?: unknown}[]} */
  const kinds = [
    {
      mode: "scout",
      name: say("Scout", "Éclaireur"),
      range: say("Scout range", "Portée d'éclaireur"),
      exists: now.scouting,
      wanted: true,
    },
    {
      mode: "move",
      name: say("Move", "Mouvement"),
      range: say("Move range", "Portée de mouvement"),
      exists: true,
      wanted: now.moving,
    },
    { mode: "sprint", name: sprint, range: sprintRange, exists: true, wanted: sprints },
    { mode: "fall-back", name: say("Fall back", "Retraite"), exists: rules.movement.fall_back },
    {
      mode: "charge",
      name: say("Charge", "Charge"),
      range: say("Charge range", "Portée de charge"),
      exists: true,
      wanted: now.moving || now.charging,
    },
    {
      mode: "pile-in",
      name: say("Pile in", "Engagement"),
      range: say("Pile-in range", "Portée d'engagement"),
      exists: pileIn,
      wanted: now.is(phase),
    },
    {
      mode: "consolidate",
      name: say("Consolidate", "Consolidation"),
      range: say("Consolidation range", "Portée de consolidation"),
      exists: consolidate,
      wanted: now.is(phase),
    },
  ].filter(({ exists }) => exists);
  const likely = [
    dials.mode,
    "scout",
    markers.includes("fell-back") && "fall-back",
    markers.includes("advanced") && "sprint",
    now.mode === "sprint" && rules.movement.sprint_adds_to_move ? "move" : now.mode,
    now.is(phase) && "pile-in",
  ];
  const mode = likely.find((each) => kinds.some((kind) => kind.mode === each)) || "move";
  const { taps, reach } = dials;
  const route = taps.length > 0 && ask("route", { model, mode, to: taps.at(-1), via: taps.slice(0, -1) });
  const otherRange = ask("threat", { model, mode: "move", inches: reach });
  return applicable([
    ...kinds.map(({ mode, range, wanted }) => range && tool(mode, range, wanted, ask("threat", { model, mode }))),
    tool("reach", say("Other range…", "Autre portée…"), false, otherRange, { dials: ["reach"] }),
    tool("route", say("Route to…", "Trajet vers…"), now.moving || now.scouting || now.is(phase), route, {
      aim: say(
        "Tap where it goes. Tap again to go on from there.",
        "Touchez sa destination, puis un autre point pour continuer.",
      ),
      modes: kinds.map(({ mode, name }) => [mode, name]),
      mode,
    }),
  ]);
}

/** @param {Context} context @param {string} name @param {string} model @returns {Tool} */
function areaTool({ rules, now, dials }, name, model) {
  const { title, phases } = rules.areas[name];
  const area = tool(`area-${name}`, said(title), phases.some(now.is), ask("area", { name, model }));
  if (name !== "suppression") return area;
  return { ...area, questions: [ask("suppression", { target: model, hits: dials.hits })], dials: ["hits"] };
}

/** @param {Context} context @param {string} name @param {Miniature} firer @returns {Tool} */
function templateTool({ rules, now, dials: { scatter, taps } }, name, firer) {
  const shape = rules.templates[name];
  const template = (args) => ask("template", { name, model: firer.id, ...args });
  const placed = (/** @type {Question | false} */ question, /** @type {Partial<Tool>} */ more) =>
    tool(`template-${name}`, said(shape.title), now.shooting && !now.idle, question, more);
  if (shape.spares_centre) return placed(template({}), { wanted: false });
  if (shape.length) {
    const aim = say("Tap where it points.", "Touchez la direction visée.");
    return placed(taps.length > 0 && template({ at: taps.at(-1) }), { aim });
  }
  const at = taps[0] ?? [firer.x, firer.y];
  const towards = taps.length > 1 ? taps[taps.length - 1] : null;
  const angle = towards ? (Math.atan2(towards[1] - at[1], towards[0] - at[0]) * 180) / Math.PI : 0;
  return placed(template({ at, scatter: towards ? scatter : 0, angle }), {
    aim: taps.length
      ? say("If it scatters, tap the way the arrow points.", "S'il dévie, touchez dans le sens de la flèche.")
      : say("Tap where it is aimed.", "Touchez le point visé."),
    dials: taps.length ? ["scatter"] : [],
  });
}
