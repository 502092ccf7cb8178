/** Rewinding to any moment of the game, measuring there, and taking the game away. */
import { useState } from "preact/hooks";
import { useReply } from "../lib/api.js";
import { useLast } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { clockTime, preferences, said, say } from "../lib/words.js";
import { AnswerCard } from "../play/answers.js";
import { AnswerDrawing, useMeasuring } from "../play/measuring.js";
import { Scoreboard } from "../play/scoreboard.js";
import { Board } from "../table/board.js";
import { Button, Card, Cards, Download, hint, IconButton } from "../ui/controls.js";

/** @import { Moment, ScreenProps } from "../lib/types.js" */

const ROWS_AT_A_TIME = 60;

const roundName = (/** @type {number} */ n) =>
  n ? say("Round {n}", "Round {n}", { n }) : say("Before round 1", "Avant le round 1");

/** @param {ScreenProps} props */
export function History({ live }) {
  const [chosen, choose] = useState(/** @type {number | null} */ (null));
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const entries = useReply("GET history", {}, live.event).value ?? [];
  const { value: fetched } = useReply("GET history/{event}", chosen !== null && { event: chosen });
  // While the next moment loads, the last one stays: the present must never pass for the past.
  /** @type {Moment | null | undefined} */
  const past = useLast(chosen === null ? null : fetched);
  const moment = past ?? live;
  const { state, game, control } = moment;
  const measuring = useMeasuring(state, game, { version: past?.event ?? live.event, event: past?.event });

  const position = chosen === null ? entries.length : entries.findIndex(({ event }) => event === chosen);
  const go = (/** @type {number} */ index) => choose(entries[Math.max(0, index)]?.event ?? null);
  const report = `/api/game/report?language=${preferences.lang}&unit=${preferences.unit}`;
  return html`<main class="screen">
    <${Board}
      moment=${moment}
      control=${control?.control}
      kinds=${measuring.kinds}
      onTap=${measuring.tap}
      over=${(view) => html`<${AnswerDrawing} view=${view} ...${measuring} />`}
    >
      ${past && html`<${Button} kind="chip rewound" icon="history" onClick=${() => choose(null)}>${say("Back to now", "Revenir au présent")}<//>`}
    <//>
    <aside class="panel">
      <${Scoreboard} moment=${moment} />
      <${Cards} subject=${measuring.picked}>
        ${measuring.busy && html`<${AnswerCard} state=${state} measuring=${measuring} mayRule=${false} />`}
        <div class="row">
          <${Download} href=${report}>${say("Battle report", "Rapport de bataille")}<//>
          <${Download} href="/api/game/export">${say("Game file", "Fichier de la partie")}<//>
        </div>
        <${Card} title=${say("Rewind", "Revenir en arrière")}>
          ${hint(say("Choose a moment, then tap models to measure as they stood. The game is not changed.", "Choisissez un moment, puis touchez les figurines pour les mesurer là où elles étaient. La partie ne change pas."))}
          <ol class="timeline">
            ${entries
              .slice(-rows)
              .reverse()
              .map(
                ({ event, at, news, kind, round, undone }, index, shown) =>
                  html`<li key=${event}>
                    ${round !== shown[index - 1]?.round && html`<h3>${roundName(round)}</h3>`}
                    <button
                      class="${kind} ${undone ? "undone" : ""}"
                      aria-pressed=${event === chosen}
                      onClick=${() => choose(event)}
                    >
                      <time>${clockTime(at - entries[0].at)}</time><span>${news.map(said).join(" ")}</span>
                    </button>
                  </li>`,
              )}
          </ol>
          ${entries.length > rows && html`<${Button} onClick=${() => setRows(rows + ROWS_AT_A_TIME)}>${say("Earlier", "Plus tôt")}<//>`}
        <//>
      <//>
      <footer class="turn-bar">
        <${IconButton}
          kind=""
          icon="back"
          title=${say("Earlier", "Plus tôt")}
          disabled=${!position}
          onClick=${() => go(position - 1)}
        />
        <input
          type="range"
          aria-label=${say("Rewind", "Revenir en arrière")}
          min="0"
          max=${entries.length}
          value=${position}
          onInput=${(event) => go(+event.currentTarget.value)}
        />
        <${IconButton}
          kind=""
          icon="next"
          title=${say("Later", "Plus tard")}
          disabled=${chosen === null}
          onClick=${() => go(position + 1)}
        />
      </footer>
    </aside>
  </main>`;
}
