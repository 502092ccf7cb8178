/** The score, the round and the chess clock, and the button that moves the game on. */
import { act, send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { sideClass, sideName } from "../lib/names.js";
import { number, said, say } from "../lib/words.js";
import { bySnaps, SnapButton, useSnapping } from "../phone/snap.js";
import { Button, Card, IconButton, SideTag } from "../ui/controls.js";
import { UndoButton } from "../ui/undo.js";
import { Clock } from "./clock.js";

/** @import { Game, Snapshot, State } from "../lib/types.js" */

/**
 * The large figure is what the mission is won by. `live` runs the clocks.
 * @param {{moment: Pick<Snapshot, "state" | "game" | "standings">, live?: Snapshot, onOpen?: () => void}} props
 */
export function Scoreboard({ moment: { state, game, standings }, live, onOpen }) {
  const byPoints = game.rules.mission.victory.by === "points";
  const [first, ...others] = state.sides.map(({ id }) => {
    const { victory = 0, command = 0 } = game.points[id] ?? {};
    const active = game.stage === "playing" && game.side === id;
    return html`<div class="team ${sideClass(state, id)} ${active ? "active" : ""}">
      <${SideTag} state=${state} id=${id} />
      <b data-score=${id}>${number(standings[id] ?? 0)}</b>
      <small>
        ${!byPoints && victory > 0 && html`<span>${say("{n} VP", "{n} PV", { n: number(victory) })}</span>`}
        ${command > 0 && html`<span>${say("{n} CP", "{n} PC", { n: command })}</span>`}
        ${live && game.stage !== "setup" && html`<span><${Clock} live=${live} side=${id} /></span>`}
      </small>
    </div>`;
  });
  const [heading, detail] = {
    setup: [say("Not started", "À venir"), said(game.rules.mission.title)],
    playing: [say("Round {n}", "Round {n}", { n: game.round || 1 }), game.phase_title && said(game.phase_title)],
    over: [say("Game over", "Partie finie"), said(game.rules.mission.title)],
  }[game.stage];
  return html`<button
    class="scoreboard"
    disabled=${!onOpen}
    onClick=${onOpen}
    title=${onOpen && say("Score and clock", "Score et pendule")}
  >
    ${first}
    <div class="moment"><b>${heading}</b><small class="clipped">${detail}</small></div>
    ${others}
  </button>`;
}

/** @param {{live: Snapshot, onShowPrompt: () => void}} props */
export function TurnBar({ live, onShowPrompt }) {
  const { game, state, paused, snap } = live;
  // A photograph is read as of the phase in which it arrives, so it comes before the phase's end.
  const snapping = useSnapping(live);
  const snapButton = bySnaps(live) && html`<${SnapButton} kind=${snap.due ? "primary" : ""} />`;
  const waiting = game.prompts.some((prompt) => prompt.blocking);
  const newGame = async () => (await send("POST games", {})) && (location.hash = "setup");
  const clock = () => act("clock", { running: game.clock.running ? null : game.side });
  const phases = Object.keys(game.rules.turns.phases);
  const inTurn = game.stage === "playing" && phases.length > 1 && phases.includes(game.phase ?? "") && !bySnaps(live);
  return html`<footer class="turn-bar">
    <${UndoButton} game=${game} bare=${game.stage === "over" || bySnaps(live) || inTurn} />
    ${game.stage === "setup" && snapButton}
    ${game.stage === "setup" && html`<a class="button primary" href="#setup/deployment">${say("Start the game…", "Commencer la partie…")}</a>`}
    ${
      game.stage === "over" &&
      html`<${Button} onClick=${newGame}>${say("New game", "Nouvelle partie")}<//
        ><a class="button primary" href="#history">${say("Battle report", "Rapport de bataille")}</a>`
    }
    ${
      game.stage === "playing" &&
      html`<${IconButton}
          kind=""
          icon=${game.clock.running ? "pause" : "play"}
          title=${game.clock.running ? say("Pause the clock", "Arrêter la pendule") : say("Start the clock", "Lancer la pendule")}
          onClick=${clock}
        />
        ${snapButton}
        <${Button}
          kind=${waiting || snap.due ? "onward" : "primary"}
          disabled=${paused || snapping}
          onClick=${waiting ? onShowPrompt : () => act("next", { step: game.step })}
        >
          ${waiting ? say("Answer first", "Répondez d'abord") : say("End phase", "Fin de phase")}
          ${!waiting && game.side && html`<small>${sideName(state, game.side)}</small>`}
        <//>`
    }
    ${inTurn && html`<${Button} disabled=${paused || waiting} onClick=${() => act("next", { step: game.step, turn: true })}>${say("End turn", "Fin du tour")}<//>`}
  </footer>`;
}

/** @param {{state: State, game: Game}} props */
export function Outcome({ state, game: { result, points } }) {
  if (!result) return null;
  const verdict = (/** @type {string} */ winner) =>
    winner === "draw"
      ? say("A draw", "Match nul")
      : say("{side} wins", "{side} gagne", { side: sideName(state, winner) });
  const campaign = state.sides.filter(({ id }) => points[id]?.campaign);
  return html`<${Card} kind="outcome ${sideClass(state, result.winner)}" data-winner=${result.winner}>
    <h2>${verdict(result.winner)}</h2>
    <p class="reason">${said(result.reason)}</p>
    ${result.points_winner && html`<p>${say("On victory points: {verdict}", "Aux points de victoire : {verdict}", { verdict: verdict(result.points_winner) })}</p>`}
    ${campaign.map(({ id }) => html`<p>${say("{side}: {n} campaign points", "{side} : {n} points de campagne", { side: sideName(state, id), n: points[id].campaign })}</p>`)}
  <//>`;
}
