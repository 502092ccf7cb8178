/** Language and units, saved games, and other devices. */
import { useEffect, useState } from "preact/hooks";
import { send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { dateAndTime, prefer, preferences, said, say } from "../lib/words.js";
import { AutoScore } from "../setup/missions.js";
import { Button, Card, Dialog, Download, FileButton, Fold, hint, Segments } from "../ui/controls.js";
import { LanguagePicker } from "../ui/page.js";
import { Phones, StreamLinks, ThisDevice } from "./devices.js";

/** @import { ScreenProps, Snapshot } from "../lib/types.js" */

/** @param {ScreenProps & {onClose: () => void}} props */
export function Menu({ live, about, onClose }) {
  const player = about.role !== "viewer";

  const units = [
    ["in", say("Inches", "Pouces")],
    ["cm", say("Centimetres", "Centimètres")],
  ];
  return html`<${Dialog} title=${say("Menu", "Menu")} onClose=${onClose}>
    <${Card} title=${say("Settings", "Réglages")}>
      <${LanguagePicker} />
      <${Segments} options=${units} value=${preferences.unit} onChange=${(unit) => prefer({ unit })} />
      ${player && html`<${AutoScore} game=${live.game} />`}
    <//>
    ${player && html`<${Games} live=${live} onClose=${onClose} />`}
    <${about.role === "operator" ? Phones : ThisDevice} />
    <${Card} title=${say("Streaming and tools", "Diffusion et outils")}>
      <${StreamLinks} player=${player} />
      ${
        player &&
        live.camera.optics &&
        html`${hint(say("Did the camera get a model wrong? Correct it, then save this picture to train a better detector.", "La caméra s'est trompée ? Corrigez, puis enregistrez cette image pour entraîner un meilleur détecteur."))}
          <${Download} href="/api/sample.zip">${say("Labelled sample", "Échantillon annoté")}<//>`
      }
    <//>
    <p class="hint">
      ${`Tapeless ${about.version} · `}${say("Unofficial, and not linked to any game's publisher.", "Non officiel, sans lien avec aucun éditeur de jeux.")}
    </p>
  <//>`;
}

/** @param {{live: Snapshot, onClose: () => void}} props */
function Games({ live, onClose }) {
  const games = (useReply("GET games", {}).value ?? []).filter(({ id }) => id !== live.game_id);
  const [leaving, setLeaving] = useState(/** @type {{game: string, screen: string} | null} */ (null));
  // The reply can come before the other game does, and the set-up would then resume where the old game had got to.
  useEffect(() => {
    if (!leaving || leaving.game === live.game_id) return;
    location.hash = leaving.screen;
    onClose();
  }, [leaving, live.game_id]);
  const change = async (/** @type {Promise<unknown>} */ opening, /** @type {string} */ screen) => {
    if (await opening) setLeaving({ game: live.game_id, screen });
  };
  const rows = games.map(({ id, started_at, imported_at, rules, players, stage, round }) => {
    const reached = {
      setup: say("Not started", "À venir"),
      playing: say("Round {n}", "Round {n}", { n: round || 1 }),
      over: say("Game over", "Partie finie"),
    }[stage ?? ""];
    const facts = [rules && said(rules), players.filter(Boolean).join(" – "), reached];
    return html`<li>
      <span>
        ${started_at ? dateAndTime(started_at) : id}
        <small>${facts.filter(Boolean).join(" · ")}</small>
        ${imported_at && html`<small>${say("Imported {when}", "Importée le {when}", { when: dateAndTime(imported_at) })}</small>`}
      </span>
      <${Button} kind="chip" onClick=${() => change(send("POST games/{game_id}/open", null, { game_id: id }), "table")}
        >${say("Open", "Ouvrir")}<//
      >
    </li>`;
  });
  return html`<${Card} title=${say("Games", "Parties")}>
    ${hint(say("Every action is saved as it happens, so you can leave this game and come back.", "Chaque action est enregistrée aussitôt : vous pouvez quitter cette partie et y revenir."))}
    <div class="row">
      <${Button} kind="primary" onClick=${() => change(send("POST games", { keep_terrain: false }), "setup")}
        >${say("New game", "Nouvelle partie")}<//
      >
      <${Button} onClick=${() => change(send("POST games", { keep_terrain: true }), "setup/rules")}
        >${say("New game, same terrain", "Nouvelle, même décor")}<//
      >
    </div>
    <div class="row">
      <${Download} href="/api/game/export">${say("Export", "Exporter")}<//>
      <${FileButton} accept=".json" onFile=${(file) => change(send("POST games/import", file), "table")}
        >${say("Import", "Importer")}<//
      >
    </div>
    ${
      rows.length > 0 &&
      html`<${Fold} title=${say("Saved games ({n})", "Parties enregistrées ({n})", { n: rows.length })}
        ><ul class="list">
          ${rows}
        </ul><//
      >`
    }
  <//>`;
}
