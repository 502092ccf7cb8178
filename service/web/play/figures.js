/** The part of an answer that is read from across the table. */
import { html } from "../lib/html.js";
import { length, number, say } from "../lib/words.js";

/** @import { Arcs, Charge, Cover, Distance, Route, Within } from "../lib/openapi.js" */
/** @import { Answer, Result } from "../lib/types.js" */
/** @import { Measuring } from "./measuring.js" */

const percent = (/** @type {number} */ share) => say("{n}%", "{n} %", { n: number(share * 100, 0) });
const tooClose = () => say("Too close to call", "Trop juste pour trancher");
const yesOrNo = (/** @type {unknown} */ yes) => (yes ? say("Yes", "Oui") : say("No", "Non"));
const tally = (/** @type {number} */ n, /** @type {number} */ of) => say("{n} of {of}", "{n} sur {of}", { n, of });
const overTheWall = () => say("Over the wall", "Par le mur");

/** @param {string} name @param {string} title @param {string} value @param {unknown} [note] */
const figure = (name, title, value, note) =>
  html`<div class="figure" data-figure=${name}><small>${title}</small><b>${value}</b><small>${note}</small></div>`;

/** @param {Answer} answer */
function verdict({ verdict: word }) {
  const words = { yes: `✓ ${yesOrNo(true)}`, no: `✕ ${yesOrNo(false)}`, too_close: `? ${tooClose()}` };
  return word && html`<b class="verdict ${word}">${words[word]}</b>`;
}

/** @param {Distance} answer @param {Measuring} measuring */
function distance({ inches, margin }, { parties }) {
  if (parties.some(({ kind }) => kind === "point"))
    return figure(
      "distance",
      say("Distance", "Distance"),
      length(inches, 1),
      say("as tapped", "d'après le point touché"),
    );
  const note = margin ? `± ${length(Math.max(margin, 0.01))}` : say("as placed by hand", "positions données à la main");
  return figure("distance", say("Edge to edge", "De socle à socle"), length(inches), note);
}

/** @param {Charge} answer @param {string} name @param {string} title */
function roll(answer, name, title) {
  const either = answer.rolls.length > 1 ? answer.rolls.map((each) => `${each}+`).join(" / ") : "?";
  if (answer.verdict === "too_close") return figure(name, title, either, tooClose());
  const odds = say("{chance} · re-roll {reroll}", "{chance} · relance {reroll}", {
    chance: percent(answer.chance),
    reroll: percent(answer.chance_reroll),
  });
  return answer.roll ? figure(name, title, `${answer.roll}+`, odds) : figure(name, title, yesOrNo(answer.chance));
}

/** @param {Charge} answer */
const charge = (answer) => [
  roll(answer, "charge", say("Charge", "Charge")),
  answer.by_climbing && roll(answer.by_climbing, "climb", overTheWall()),
];

/** @param {Route} answer */
function route(answer) {
  const climb = answer.by_climbing;
  if (!climb) return verdict(answer);
  const way = (/** @type {string} */ name, /** @type {string} */ title, /** @type {Route} */ found) =>
    figure(name, title, found.inches === null ? "–" : length(found.inches, 1), verdict(found));
  return [way("route", say("The way round", "En contournant"), answer), way("climb", overTheWall(), climb)];
}

/** @param {Cover} answer @param {Measuring} measuring */
function cover(answer, { parties, whole }) {
  const unsure = answer.may_target === "too_close";
  const note = unsure ? tooClose() : answer.estimate && say("An estimate", "Une estimation");
  const doubtful = answer.verdict === "too_close";
  const save = answer.save ? `${answer.save}+` : doubtful && !answer.cover ? "?" : yesOrNo(answer.cover);
  // A model in plain sight may still be no target, by its order or because it is hiding.
  const sight =
    answer.visible && answer.may_target !== "yes" ? say("Valid target", "Cible éligible") : say("Visible", "Visible");
  return [
    whole[0]
      ? figure(
          "target",
          say("Have a shot", "Peuvent tirer"),
          tally(answer.shooters.length, parties[0].unit.length),
          note,
        )
      : figure("target", sight, unsure ? "?" : yesOrNo(answer.valid_target), note),
    whole[1] && answer.seen.length
      ? figure(
          "cover",
          say("In cover", "À couvert"),
          tally(answer.covered.length, answer.seen.length),
          doubtful ? tooClose() : say("of those seen", "parmi les visibles"),
        )
      : figure("cover", say("Cover", "Couvert"), save, doubtful && tooClose()),
  ];
}

/** @param {Within} answer @param {Measuring} measuring */
function within(answer, { dials }) {
  if (answer.of < 2) return verdict(answer);
  const doubts =
    answer.too_close.length > 0 &&
    say("{n} more too close to call", "{n} de plus trop juste", { n: answer.too_close.length });
  const title = say("Within {length}", "À {length}", { length: length(dials.inches) });
  return [figure("within", title, tally(answer.models.length, answer.of), doubts), verdict(answer)];
}

/** @param {Arcs} answer */
function arcs({ arc }) {
  const names = { front: say("Front", "Avant"), flank: say("Flank", "Flanc"), rear: say("Rear", "Arrière") };
  return arc && figure("arc", say("Arc", "Arc"), names[arc] ?? "?", !names[arc] && tooClose());
}

/** Where it may arrive is on the table, and a Yes would only take room. @param {Answer} answer */
const region = (answer) => answer.verdict !== "yes" && verdict(answer);

const BY_QUESTION = { distance, charge, route, cover, within, arcs, landing: region, disembark: region };

/** @param {Result} result @param {Measuring} measuring */
export const headline = ({ question, answer }, measuring) =>
  answer && (BY_QUESTION[question] ?? verdict)(answer, measuring);
