/** The organiser's page: the round timer, the calls for a judge, the tables and the results. */
import { useEffect, useState } from "preact/hooks";
import { call, send, useReply } from "../lib/api.js";
import { useFeed } from "../lib/feed.js";
import { useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { clockTime, said, say } from "../lib/words.js";
import { Phones, ThisDevice } from "../screens/devices.js";
import { Button, Card, Dialog, IconButton, Toast } from "../ui/controls.js";
import { fieldsOf, NumberField } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";
import { LanguagePicker, mount } from "../ui/page.js";
import { Results, Tables } from "./tables.js";
import { TimeLeft, useElapsed } from "./time.js";

/** @import { Hall } from "../lib/types.js" */

const USUAL_MINUTES = 180;
const STEP_S = 300;

function HallPage() {
  const { message: hall, connected: answering } = useFeed("hall");
  const [menu, setMenu] = useState(false);
  useWindowEvent("preferences");
  const role = useReply("GET role", {}, answering).value?.role;
  const judge = role === "operator" || role === "judge";
  useEffect(() => {
    document.title = `${hall?.calls.length ? `(${hall.calls.length}) ` : ""}${say("Tapeless hall", "Salle Tapeless")}`;
  });
  if (!hall) return html`<div class="splash">${say("Connecting…", "Connexion…")}</div>`;

  const trouble = !answering
    ? say("Connection lost. Reconnecting…", "Connexion perdue. Reconnexion…")
    : !hall.connected &&
      say(
        "The broker is not answering. The tables play on, and will catch up.",
        "Le serveur MQTT ne répond pas. Les tables continuent, et se remettront à jour.",
      );

  return html`
    <header class="top">
      <span class="brand"><img src="/web/icon.svg" alt="" />${say("Tapeless hall", "Salle Tapeless")}</span>
      <${IconButton} icon="menu" title=${say("Menu", "Menu")} onClick=${() => setMenu(true)} />
    </header>
    ${trouble && html`<p class="trouble" role="status"><${Icon} name="warning" /><span>${trouble}</span></p>`}
    <main class="scroll stack">
      <${RoundCard} hall=${hall} judge=${judge} />
      ${hall.calls.length > 0 && html`<${Calls} hall=${hall} judge=${judge} />`}
      <${Tables} hall=${hall} judge=${judge} />
      <${Results} version=${`${hall.revision} ${answering}`} />
    </main>
    ${
      menu &&
      html`<${Dialog} title=${say("Menu", "Menu")} onClose=${() => setMenu(false)}>
        <${LanguagePicker} />
        <${role === "operator" ? Phones : ThisDevice} />
      <//>`
    }
    <${Toast} />
  `;
}

/** @param {{hall: Hall, judge: boolean}} props */
function RoundCard({ hall: { timer, receivedMs }, judge }) {
  const [next, setNext] = useState(/** @type {{round: number, minutes: number} | null} */ (null));
  const add = (/** @type {number} */ add_s) => send("PATCH timer", { add_s });
  const propose = () =>
    setNext({ round: (timer?.round ?? 0) + 1, minutes: timer ? timer.length_s / 60 : USUAL_MINUTES });
  const start = async () =>
    next && (await send("PUT timer", { round: next.round, length_s: next.minutes * 60 })) && setNext(null);
  const field = fieldsOf(next, (changes) => setNext({ ...next, ...changes }));
  return html`<section class="card round">
    <h1>
      ${timer ? say("Round {n}", "Ronde {n}", { n: timer.round }) : say("No round has started", "Aucune ronde en cours")}
    </h1>
    ${timer && html`<${TimeLeft} timer=${timer} receivedMs=${receivedMs} />`}
    ${
      judge &&
      html`<div class="chips">
        ${
          timer &&
          html`<${Button}
              icon=${timer.running ? "pause" : "play"}
              onClick=${() => send("PATCH timer", { running: !timer.running })}
              >${timer.running ? say("Pause", "Pause") : say("Resume", "Reprendre")}<//
            >
            <${Button} repeats onClick=${() => add(-STEP_S)}>−${STEP_S / 60} min<//>
            <${Button} repeats onClick=${() => add(STEP_S)}>+${STEP_S / 60} min<//>`
        }
        <${Button} kind=${timer ? "" : "primary"} onClick=${propose}>${say("New round", "Nouvelle ronde")}<//>
      </div>`
    }
    ${
      next &&
      html`<${Dialog} title=${say("New round", "Nouvelle ronde")} onClose=${() => setNext(null)}>
        <div class="form">
          ${field(NumberField, "round", say("Its number", "Son numéro"))}
          ${field(NumberField, "minutes", say("Minutes", "Minutes"))}
        </div>
        <${Button} kind="primary" onClick=${start}>${say("Start the timer", "Lancer le chrono")}<//>
      <//>`
    }
  </section>`;
}

/** @param {{hall: Hall, judge: boolean}} props */
function Calls({ hall, judge }) {
  const elapsed = useElapsed(hall.receivedMs);
  const take = (/** @type {string} */ call_id) => call("POST calls/{call_id}/take", null, { call_id }).catch(() => {});
  const taker = (/** @type {string} */ name) =>
    say("Taken by {name}", "Pris par {name}", { name: name || say("the organiser", "l’organisation") });
  return html`<${Card} kind="calls" title=${say("Calls for a judge", "Appels à l’arbitre")}>
    <ol class="list">
      ${hall.calls.map(
        ({ id, table, note, measurement, waited_s, link, taken_by }) =>
          html`<li key=${id}>
            <span>
              <b>${table}</b>${note && ` · ${note}`}
              <small>${measurement && said(measurement)}</small>
              <small>${clockTime(waited_s + elapsed)}${taken_by !== null && ` · ${taker(taken_by)}`}</small>
            </span>
            ${
              judge &&
              html`<a
                class="button ${taken_by === null ? "primary" : ""}"
                href=${link}
                target="_blank"
                onClick=${() => take(id)}
                >${say("Open", "Ouvrir")}</a
              >`
            }
          </li>`,
      )}
    </ol>
  <//>`;
}

mount(HallPage);
