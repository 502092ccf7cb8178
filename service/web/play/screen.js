/** The table, with everything that is done in play beside or under it. */
import { useState } from "preact/hooks";
import { act } from "../lib/api.js";
import { useCounter } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { say } from "../lib/words.js";
import { Board } from "../table/board.js";
import { Button, Card, Cards, IconButton, SidePicker } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { LengthField } from "../ui/fields.js";
import { AnswerCard } from "./answers.js";
import { Declarations } from "./declarations.js";
import { addModel, useDragging } from "./handling.js";
import { Hands } from "./hands.js";
import { RecentMoves } from "./marks.js";
import { AnswerDrawing, useMeasuring } from "./measuring.js";
import { BasePicker, Injuries, ModelCard } from "./model-card.js";
import { Latest, ObjectiveCard, OffTable, TerrainCard } from "./other-cards.js";
import { useQuestions } from "./questions.js";
import { ScoreDialog } from "./score-dialog.js";
import { Outcome, Scoreboard, TurnBar } from "./scoreboard.js";

/** @import { ScreenProps } from "../lib/types.js" */

/** @param {ScreenProps} props */
export function Play({ live, about }) {
  const { state, game } = live;
  const player = about.role !== "viewer";
  const measuring = useMeasuring(state, game, { version: `${live.event} ${live.paused}`, share: player });
  // What the next tap puts on the table.
  const [placing, setPlacing] = useState(/** @type {"add" | "crater" | null} */ (null));
  const [newModel, setNewModel] = useState({ side: state.sides[0]?.id, base_mm: [32] });
  const [craterIn, setCraterIn] = useState(5);
  const [scoring, setScoring] = useState(false);
  const dragging = useDragging(live);
  const [reminders, remind] = useCounter();
  const questions = useQuestions(live);
  const showPrompt = () => {
    measuring.pick([]);
    remind();
  };

  /** @param {import("../table/board.js").Touch} touch */
  const tap = (touch) => {
    if (!placing) return measuring.tap(touch);
    if (placing === "add") return addModel(live, touch, newModel);
    setPlacing(null);
    return act("terrain", { change: "crater", x: touch.at[0], y: touch.at[1], diameter: craterIn });
  };
  const only = (things) => measuring.picked.length === 1 && byId(things, measuring.picked[0]);
  const [model, objective, piece] = [state.models, state.objectives, state.terrain].map(only);
  const asking = player && questions.cards;
  const answers = html`<${AnswerCard} key="answers" state=${state} measuring=${measuring} mayRule=${player}>
    ${player && model && html`<${Declarations} game=${game} model=${model} /><${Injuries} rules=${game.rules} model=${model} />`}
  <//>`;
  const done = html`<${Button} kind="chip" onClick=${() => setPlacing(null)}>${say("Done", "Terminé")}<//>`;

  return html`<main class="screen">
    <${Board}
      moment=${live}
      control=${live.control?.control}
      presence=${live.presence}
      kinds=${{ ...questions.kinds, ...measuring.kinds }}
      onTap=${tap}
      onGrab=${player ? dragging.grab : undefined}
      over=${(view) =>
        html`${questions.draw(view)}
          <${RecentMoves} view=${view} live=${live} labels=${measuring.picked.length < 2} />
          <${AnswerDrawing} view=${view} ...${measuring} />${dragging.draw(view)}`}
    >
      ${player && dragging.unitSwitch}
      ${player && html`<${IconButton} kind="" icon="plus" title=${say("Add a model", "Ajouter une figurine")} aria-pressed=${Boolean(placing)} onClick=${() => setPlacing(placing ? null : "add")} />`}
    <//>
    <aside class="panel">
      <${Scoreboard} moment=${live} live=${live} onOpen=${player ? () => setScoring(true) : undefined} />
      <${Cards} subject=${[measuring.picked, measuring.tool?.id, placing, questions.urgent, reminders]}>
        ${
          placing &&
          html`<${Card}
            kind="prompt"
            title=${say("Tap the table to place", "Touchez la table pour placer")}
            aside=${done}
          >
            ${
              placing === "add" &&
              html`<${SidePicker}
                  state=${state}
                  value=${newModel.side}
                  onChange=${(side) => setNewModel({ ...newModel, side })}
                />
                <div class="row">
                  <${BasePicker}
                    bare
                    about=${about}
                    base=${newModel}
                    onChange=${(base) => setNewModel({ ...newModel, ...base })}
                  />
                  <${Button} onClick=${() => setPlacing("crater")}>${say("A crater instead", "Plutôt un cratère")}<//>
                </div>`
            }
            ${placing === "crater" && html`<${LengthField} title=${say("Crater's width", "Largeur du cratère")} value=${craterIn} onChange=${setCraterIn} />`}
          <//>`
        }
        <${Outcome} state=${state} game=${game} />
        ${measuring.busy ? [answers, asking] : [asking, answers]}
        ${player && model && html`<${ModelCard} key=${model.id} live=${live} about=${about} model=${model} />`}
        ${player && objective && html`<${ObjectiveCard} live=${live} objective=${objective} />`}
        ${player && piece && html`<${TerrainCard} piece=${piece} />`}
        <${Hands} live=${live} player=${player} />
        ${player && html`<${OffTable} state=${state} onBring=${measuring.bring} />`}
        <${Latest} live=${live} />
        <${Credit} credit=${live.credit} />
      <//>
      ${player && html`<${TurnBar} live=${live} onShowPrompt=${showPrompt} />`}
    </aside>
    ${scoring && html`<${ScoreDialog} live=${live} onClose=${() => setScoring(false)} />`}
  </main>`;
}
