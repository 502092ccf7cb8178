/** The card that shows an answer, and the other questions that can be asked. */
import { useState } from "preact/hooks";
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { sideClass } from "../lib/names.js";
import { length, said, say } from "../lib/words.js";
import { Button, Card, Chip, hint, IconButton, SideTag, warning } from "../ui/controls.js";
import { Dials, Scope } from "./dials.js";
import { headline } from "./figures.js";
import { unitLabel, unitOf } from "./parties.js";

/** @import { Answer, Doubt, State } from "../lib/types.js" */
/** @import { Measuring } from "./measuring.js" */

/** @param {{doubt: Doubt}} props */
const Ruling = ({ doubt: { key, models, question, choices } }) =>
  html`<div class="ruling">
    <b>${say("Too close to call", "Trop juste pour trancher")}</b>
    <p>${said(question)}</p>
    <div class="row">
      ${choices.map(
        ({ id, label }) =>
          html`<${Button} onClick=${() => act("rule", { key, models, choice: id })}>${said(label)}<//>`,
      )}
    </div>
  </div>`;

/** @param {{state: State, answer: Answer, only?: string}} props */
function Details({ state, answer, only }) {
  if (only && answer.objectives) {
    const held = byId(answer.objectives, only);
    return held && html`<p class="reason">${said(held.reason)}</p>`;
  }
  const lines = answer.problems ?? answer.objectives ?? [];
  return html`${!lines.length && html`<p class="reason">${said(answer.reason)}</p>`}
    <ul class="reasons">
      ${lines.map((line) => html`<li class=${sideClass(state, line.holder)}>${said(line.reason)}</li>`)}
    </ul>`;
}

/** Those that suit the phase, and the rest under More. @param {{measuring: Measuring}} props */
function Tools({ measuring: { tools, tool, use } }) {
  const [open, setOpen] = useState(false);
  const usual = tools.filter((each) => each.wanted || each === tool);
  const rest = tools.filter((each) => !usual.includes(each));
  const folded = !open && rest.length > 1;
  const choose = (/** @type {string} */ id) => {
    use(id);
    setOpen(false);
  };
  const shown = tools.length === 1 && tool ? [] : [...usual, ...(folded ? [] : rest)];
  return html`<div class="chips tools">
    ${shown.map(({ id, title }) => html`<${Chip} key=${id} on=${id === tool?.id} onClick=${() => choose(id)}>${title}<//>`)}
    ${folded && html`<${Button} kind="chip quiet" onClick=${() => setOpen(true)}>${say("More…", "Plus…")}<//>`}
  </div>`;
}

/** @param {State} state @param {Measuring} measuring */
function heading(state, { parties, whole, tool, pick }) {
  const [first, second] = parties.map(({ kind, name, model }, index) => {
    if (kind !== "model" || !model) return html`<span>${name}</span>`;
    const shown = whole[index] ? unitLabel(state, unitOf(state, model)) : name;
    return html`<${SideTag} state=${state} id=${model.side} name=${shown} />`;
  });
  if (!first) return tool?.title ?? say("Measure", "Mesurer");
  const swap = () => pick([parties[1].id, parties[0].id]);
  const between = parties.every(({ model }) => model)
    ? html`<${IconButton} icon="swap" title=${say("Swap", "Échanger")} onClick=${swap} />`
    : "→";
  return html`${first}${second && between}${second}`;
}

/** `children` are what can be done to the picked model. @param {{state: State, measuring: Measuring, mayRule: boolean, children?: unknown}} props */
export function AnswerCard({ state, measuring, mayRule, children }) {
  const { picked, tool, results, dials } = measuring;
  const close = html`<${IconButton}
    icon="close"
    title=${say("Clear", "Effacer")}
    onClick=${() => measuring.pick([])}
  />`;
  const holder = picked.length === 1 && results[0]?.answer?.control?.[picked[0]];
  return html`<${Card} kind="answers" title=${heading(state, measuring)} aside=${tool || picked.length ? close : null}>
    ${!picked.length && !tool && hint(say("Tap a model to see who is within {length}, then another or some terrain for the distance.", "Touchez une figurine pour voir qui est à {length}, puis une autre ou un décor pour la distance.", { length: length(dials.inches) }))}
    ${tool?.aim && html`<p class="aim">${tool.aim}</p>`}
    ${measuring.waiting && hint(say("Measuring…", "Mesure en cours…"))}
    <div class="figures">
      ${results.map((result) => headline(result, measuring))}${holder && holder !== "too_close" && html`<${SideTag} state=${state} id=${holder} />`}
    </div>
    <${Scope} measuring=${measuring} />
    <${Dials} measuring=${measuring} />
    ${tool?.action && html`<${Button} onClick=${tool.action.run}>${tool.action.title}<//>`}
    ${measuring.error && warning(measuring.error)}
    ${results.map(
      ({ question, answer }) =>
        answer &&
        html`${question !== "distance" && html`<${Details} state=${state} answer=${answer} only=${picked[0]} />`}
        ${mayRule && answer.doubts.slice(0, 4).map((doubt) => html`<${Ruling} doubt=${doubt} />`)}`,
    )}
    ${children && html`<div class="chips deeds">${children}</div>`}
    <${Tools} key=${picked.join()} measuring=${measuring} />
  <//>`;
}
