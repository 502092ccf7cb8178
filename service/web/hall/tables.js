/** The hall's tables, and the event's results. */
import { send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { clockTime, number, say } from "../lib/words.js";
import { Button, Card, Download } from "../ui/controls.js";
import { useElapsed } from "./time.js";

/** @import { ResultRow, TableRow } from "../lib/openapi.js" */
/** @import { Hall } from "../lib/types.js" */

/** @param {{hall: Hall, judge: boolean}} props */
export function Tables({ hall: { tables, receivedMs }, judge }) {
  const elapsed = useElapsed(receivedMs);
  if (!tables.length)
    return html`<${Card} title=${say("No table has joined yet", "Aucune table pour l’instant")}>
      <p class="hint">
        ${say("On each table’s computer, run", "Sur l’ordinateur de chaque table, lancez")}${" "}
        <code>tapeless serve --lan --broker mqtt://HOST:1883 --table-name T1</code>
      </p>
    <//>`;
  const count = (/** @type {(table: TableRow) => boolean} */ counted) => tables.filter(counted).length;
  return html`<h2>
      ${say(
        "Tables: {all} · finished: {over} · behind: {behind} · offline: {offline}",
        "Tables : {all} · finies : {over} · en retard : {behind} · hors ligne : {offline}",
        {
          all: tables.length,
          over: count((table) => table.stage === "over"),
          behind: count((table) => table.behind),
          offline: count((table) => !table.online),
        },
      )}
    </h2>
    <div class="tables">${tables.map((table) => tableCard(table, elapsed, judge))}</div>`;
}

/** @param {TableRow} table @param {number} elapsed @param {boolean} judge */
function tableCard(table, elapsed, judge) {
  const { name, run, online, clock } = table;
  const stage = {
    setup: say("Setting up", "Préparation"),
    playing: say("Round {n} of {of}", "Round {n} sur {of}", { n: table.round || 1, of: table.rounds }),
    over: say("Finished", "Finie"),
  }[table.stage];
  const flags = [
    !online && ["bad", say("Offline", "Hors ligne")],
    table.clash && ["bad", say("Two tables have this name", "Deux tables portent ce nom")],
    table.clash && ["", new URL(table.url).host],
    table.behind && ["late", say("Behind", "En retard")],
    table.calls.length > 0 && ["late", say("Judge called", "Arbitre appelé")],
  ].filter((flag) => flag !== false);
  const used = (/** @type {string} */ side) =>
    (clock.used_s[side] ?? 0) + (online && clock.running === side ? table.age_s + elapsed : 0);
  const remove = () => send("DELETE tables", null, { name });
  return html`<${Card} key=${`${name} ${run}`} data-table=${name} title=${name} aside=${html`<small>${stage}</small>`}>
    <ul class="sides ${online ? "" : "stale"}">
      ${table.sides.map(
        (side) =>
          html`<li class=${table.winner === side.id ? "winner" : ""}>
            <span class="clipped">${side.name}</span><small>${clockTime(used(side.id))}</small
            ><b>${number(table.scores[side.id] ?? 0)}</b>
          </li>`,
      )}
    </ul>
    <div class="chips">
      ${flags.map(([tone, words]) => html`<span class="tag ${tone}">${words}</span>`)}
      ${judge && !online && html`<${Button} kind="chip quiet" onClick=${remove}>${say("Remove", "Retirer")}<//>`}
    </div>
  <//>`;
}

/** @param {{version: unknown}} props */
export function Results({ version }) {
  const results = useReply("GET results", {}, version).value ?? [];
  if (!results.length) return null;
  const rounds = [...new Set(results.map(({ round }) => round))].reverse();
  const line = (/** @type {ResultRow} */ { table, sides, scores, winner }) =>
    html`<li>
      <small>${table}</small>
      ${sides.map(
        ({ id, name }) =>
          html`<span class=${winner === id ? "winner" : ""}>${name} <b>${number(scores[id] ?? 0)}</b></span>`,
      )}
    </li>`;
  const file = html`<${Download} kind="chip" href="/api/results.csv">CSV<//>`;
  return html`<${Card} kind="results" title=${say("Results", "Résultats")} aside=${file}>
    ${rounds.map(
      (n) =>
        html`<h3>
            ${n ? say("Round {n}", "Ronde {n}", { n }) : say("Before the first round", "Avant la première ronde")}
          </h3>
          <ul class="list">
            ${results.filter(({ round }) => round === n).map(line)}
          </ul>`,
    )}
  <//>`;
}
