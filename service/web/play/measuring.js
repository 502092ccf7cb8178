/** Picking things on the table and getting answers about them, now or at a past moment. */
import { useEffect, useRef, useState } from "preact/hooks";
import { call, measure, shown } from "../lib/api.js";
import { useAsync } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { byId, idsOf } from "../lib/lists.js";
import { length, said } from "../lib/words.js";
import { Label, labelSpot, Shapes } from "../table/layers.js";
import { onTable } from "../table/shapes.js";
import { bringTool } from "./handling.js";
import { momentOf } from "./moment.js";
import { wholeUnits } from "./pair-tools.js";
import { partyCalled, rulerEnd } from "./parties.js";
import { RULER, toolsFor } from "./tools.js";

/** @import { Game, Miniature, Point, Result, State } from "../lib/types.js" */
/** @import { Touch } from "../table/board.js" */
/** @import { View } from "../table/view.js" */
/** @import { Dials } from "./tool.js" */

/** @typedef {ReturnType<typeof useMeasuring>} Measuring */

/** `bringing` are models from off the table. @type {{picked: string[], bringing: string[], toolId: string, taps: Point[], mode: string | null}} */
const NOTHING = { picked: [], bringing: [], toolId: "", taps: [], mode: null };
/** @type {Omit<Dials, "taps" | "mode">} */
const USUAL_DIALS = { inches: 3, reach: 9, sight: null, hits: 3, scatter: 6, scope: "models" };
const DOT_PX = 4;

/**
 * @param {State} state @param {Game} game
 * @param {{version: unknown, event?: number, share?: boolean}} when a player's questions `share` the overlay
 */
export function useMeasuring(state, game, { version, event, share = false }) {
  const [choice, setChoice] = useState(NOTHING);
  const [dials, setDials] = useState(USUAL_DIALS);

  const parties = choice.picked.flatMap((id) => partyCalled(state, id) ?? []);
  const picked = idsOf(parties);
  const { taps, mode } = choice;
  const context = {
    state,
    game,
    rules: game.rules,
    now: momentOf(game),
    dials: { ...dials, taps, mode },
    player: share,
  };
  const bringing = state.models.filter((model) => choice.bringing.includes(model.id) && !onTable(model));
  const tools = bringing.length ? [bringTool(context, bringing)] : toolsFor(context, parties);
  const atOnce = tools.find(({ wanted, aim }) => picked.length && wanted && !aim);
  const tool = bringing.length ? tools[0] : (byId(tools, choice.toolId) ?? atOnce);
  const questions = tool?.questions ?? [];
  const asked = JSON.stringify([questions, event]);
  useEffect(() => {
    shown.measuring = { questions, event };
    return () => void (shown.measuring = { questions: [] });
  }, [asked]);

  const reply = useAsync(questions.length > 0 && asked, () => measure(questions, event), version);

  // A page that has only been opened must not clear what another phone is showing.
  const sharing = useRef(false);
  useEffect(() => {
    if (share && (questions.length || sharing.current)) call("PUT focus", { questions }).catch(() => {});
    sharing.current = questions.length > 0;
  }, [asked]);
  useEffect(() => () => void (share && sharing.current && call("PUT focus", { questions: [] }).catch(() => {})), []);

  const results = reply.value ?? [];
  const refusal = results[0]?.error_text;
  const pick = (/** @type {string[]} */ ids) => setChoice({ ...NOTHING, picked: ids });
  const stretchRuler = (/** @type {string} */ end) => {
    const anew = !picked.length || (picked.length === 2 && parties[0].kind !== "model") || end === picked[0];
    setChoice({ ...NOTHING, toolId: RULER, picked: anew ? [end] : [picked[0], end] });
  };
  const tap = (/** @type {Touch} */ touch) => {
    const { at, model, objective, terrain } = touch;
    const fromModel = picked.length === 1 && parties[0].model;
    const id = model?.id ?? objective ?? (fromModel || !picked.length ? terrain : undefined);
    if (tool?.id === RULER) stretchRuler(rulerEnd(state, touch));
    else if (tool?.onTap) tool.onTap(touch);
    else if (tool?.aim) setChoice({ ...choice, taps: [...taps, model ? [model.x, model.y] : at] });
    else if (!id || (picked.length === 1 && picked[0] === id)) pick([]);
    else pick(fromModel ? [picked[0], id] : [id]);
  };
  const use = (/** @type {string} */ id) => {
    const putDown = id === tool?.id && !taps.length;
    const kept = id === RULER && putDown ? parties.filter(({ kind }) => kind !== "point" && kind !== "edge") : parties;
    setChoice({ ...NOTHING, picked: kept.map((party) => party.id), toolId: putDown ? "" : id });
  };
  const whole = wholeUnits(parties, tool?.dials?.includes("scope") ? dials.scope : "models");
  // Where the answer counts a unit's models, only those that count are lit.
  const marked = parties.filter((_, index) => !whole[index]).map(({ id }) => id);
  const lit = litBy(results);
  const units = Object.keys(lit).length ? [] : parties.flatMap(({ unit }, index) => (whole[index] ? unit : []));
  return {
    picked,
    parties,
    whole,
    tools,
    tool,
    results,
    dials,
    pick,
    tap,
    use,
    /** Whether the player is in the middle of something. */
    busy: picked.length > 0 || Boolean(tool?.aim),
    waiting: questions.length > 0 && !results.length && !reply.error,
    error: refusal ? said(refusal) : reply.error,
    kinds: { ...lit, ...Object.fromEntries([...marked, ...idsOf(units)].map((id) => [id, "picked"])) },
    bring: (/** @type {Miniature[]} */ models) => setChoice({ ...NOTHING, bringing: idsOf(models) }),
    turn: (/** @type {Partial<typeof USUAL_DIALS>} */ changes) => setDials({ ...dials, ...changes }),
    moveBy: (/** @type {string} */ chosen) => setChoice({ ...choice, mode: chosen }),
  };
}

/** The miniatures that answers name, with the class that lights each. @param {Result[]} results */
export function litBy(results) {
  const named = (/** @type {string} */ key, /** @type {string} */ kind) =>
    results.flatMap(({ answer }) => (Array.isArray(answer?.[key]) ? answer[key] : [])).map((id) => [id, kind]);
  const sure = ["models", "shooters", "seen"].flatMap((key) => named(key, "lit"));
  return Object.fromEntries([...sure, ...named("too_close", "doubtful")]);
}

/** The first answer's geometry, with its length written on it. @param {{view: View, results: Result[], parties?: Measuring["parties"]}} props */
export function AnswerDrawing({ view, results, parties = [] }) {
  const { question = "", answer } = results[0] ?? {};
  // The answer's own shapes end with those of the way over a wall.
  const climb = answer?.by_climbing;
  const own = answer?.shapes.slice(0, climb ? -climb.shapes.length : undefined) ?? [];
  // A length would cover the two ways that are being compared, or the bases that are being counted.
  const inches = climb || (answer?.of ?? 0) > 1 ? null : answer?.inches;
  const spot = labelSpot(own);
  const dot = (/** @type {{id: string}} */ { id }) => {
    const [x, y] = id.split(",").map(Number);
    const [cx, cy] = view.project(x, y);
    return html`<circle class="ruler-end" ...${{ cx, cy }} r=${DOT_PX * view.px} />`;
  };
  return html`<g class="answer" data-question=${question}>
    <${Shapes} view=${view} shapes=${own} />
    ${climb && html`<g class="climb"><${Shapes} view=${view} shapes=${climb.shapes} /></g>`}
    ${parties.filter(({ kind }) => kind === "point").map(dot)}
    ${spot && inches != null && html`<${Label} view=${view} at=${spot} kind="big" lift=${16}>${length(inches)}<//>`}
  </g>`;
}
