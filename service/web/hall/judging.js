/** The judge's screen: the disputed moment and measurement, and the ruling. */
import { useState } from "preact/hooks";
import { measure, send, useReply } from "../lib/api.js";
import { useAsync } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { said, say } from "../lib/words.js";
import { AnswerCard } from "../play/answers.js";
import { AnswerDrawing, litBy, useMeasuring } from "../play/measuring.js";
import { Board } from "../table/board.js";
import { Button, Card, Cards, Segments, warning } from "../ui/controls.js";
import { TextField } from "../ui/fields.js";
import { mayJudge } from "./seat.js";

/** @import { JudgeCall } from "../lib/openapi.js" */
/** @import { About, Moment, Seat } from "../lib/types.js" */

const NAME_KEY = "tapeless.judge";

/** @param {{seat: Seat | null, about: About, step: string}} props `step` is the call's id */
export function Judging({ seat, about, step }) {
  const dispute = byId(seat?.calls ?? [], step);
  const { value: moment } = useReply("GET history/{event}", dispute ? { event: dispute.event } : null);
  if (dispute && moment) return html`<${Dispute} key=${step} ...${{ dispute, moment, about }} />`;
  const gone = say("This call has been settled or withdrawn.", "Cet appel a été tranché ou annulé.");
  return html`<div class="splash">${seat && !dispute ? gone : say("Connecting…", "Connexion…")}</div>`;
}

/** @param {{dispute: JudgeCall, moment: Moment, about: About}} props */
function Dispute({ dispute, moment, about }) {
  const { state, game, control } = moment;
  const { event, questions, note, measurement, doubts } = dispute;
  const disputed = useAsync(dispute.id, () => measure(questions, event)).value ?? [];
  const measuring = useMeasuring(state, game, { version: event, event });
  const own = measuring.busy;
  const named = [...questions.flatMap(({ args }) => Object.values(args)), ...doubts.flatMap(({ models }) => models)];
  const picked = state.models.filter(({ id }) => named.includes(id)).map(({ id }) => [id, "picked"]);
  return html`<main class="screen">
    <${Board}
      moment=${moment}
      control=${control?.control}
      kinds=${own ? measuring.kinds : { ...litBy(disputed), ...Object.fromEntries(picked) }}
      onTap=${measuring.tap}
      over=${(view) => html`<${AnswerDrawing} view=${view} ...${own ? measuring : { results: disputed }} />`}
    />
    <aside class="panel">
      <${Cards} subject=${measuring.picked}>
        ${own && html`<${AnswerCard} state=${state} measuring=${measuring} mayRule=${false} />`}
        <${Card}
          kind="dispute"
          title=${note || say("The table at the moment of the call", "La table au moment de l’appel")}
        >
          ${measurement && html`<p>${said(measurement)}</p>`}
          ${
            !dispute.ruling.length &&
            (mayJudge(about)
              ? html`<${RulingForm} dispute=${dispute} />`
              : warning(
                  say(
                    "To rule, scan the judges’ QR code in the menu of this table’s computer.",
                    "Pour trancher, scannez le code QR des arbitres dans le menu de l’ordinateur de cette table.",
                  ),
                ))
          }
        <//>
      <//>
    </aside>
  </main>`;
}

/** @param {{dispute: JudgeCall}} props */
function RulingForm({ dispute: { id, doubts } }) {
  const [judge, setJudge] = useState(localStorage.getItem(NAME_KEY) ?? "");
  const [choices, setChoices] = useState(/** @type {Record<string, string>} */ ({}));
  const [text, setText] = useState("");
  const rule = async () => {
    if (await send("POST hall/calls/{call_id}/ruling", { judge, choices, text }, { call_id: id }))
      localStorage.setItem(NAME_KEY, judge);
  };
  const choose = (/** @type {string} */ key, /** @type {string} */ choice) => {
    const { [key]: before, ...others } = choices;
    setChoices(choice === before ? others : { ...others, [key]: choice });
  };
  // The button follows each letter, since a tap on one that is off would not end the typing.
  const typed = (/** @type {(text: string) => void} */ set) => ({
    onChange: set,
    onInput: (event) => set(event.currentTarget.value),
  });
  const ready = judge.trim() && (text.trim() || Object.keys(choices).length);
  return html`${doubts.map(
      ({ key, question, choices: offered }) =>
        html`<b>${said(question)}</b>
          <${Segments}
            title=${said(question)}
            options=${offered.map((choice) => [choice.id, said(choice.label)])}
            value=${choices[key]}
            onChange=${(choice) => choose(key, choice)}
          />`,
    )}
    <${TextField}
      title=${say("Ruling, in words", "Décision, en toutes lettres")}
      maxlength="500"
      value=${text}
      ...${typed(setText)}
    />
    <div class="row">
      <${TextField} title=${say("Your name", "Votre nom")} maxlength="60" value=${judge} ...${typed(setJudge)} />
      <${Button} kind="primary" disabled=${!ready} onClick=${rule}>${say("Give the ruling", "Rendre la décision")}<//>
    </div>`;
}
