/** The armies of earlier games. */
import { useState } from "preact/hooks";
import { announce, send, useReply } from "../lib/api.js";
import { useCounter } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { number, say } from "../lib/words.js";
import { Button, Card, IconButton } from "../ui/controls.js";
import { Confirm } from "./frame.js";

/** @param {{live: import("../lib/types.js").Snapshot, side: string}} props */
export function SavedArmies({ live, side }) {
  const [round, refresh] = useCounter();
  const [doomed, doom] = useState(/** @type {{id: string, name: string} | null} */ (null));
  const armies = useReply("GET armies", {}, `${round} ${live.setup_undo?.id}`).value ?? [];
  const hasUnits = live.state.units.some((unit) => unit.side === side);
  const save = async (event) => {
    event.preventDefault();
    const name = event.currentTarget.querySelector("input").value.trim() || null;
    if (await send("POST armies", { side, name })) announce(say("The army is saved.", "L'armée est enregistrée."));
    refresh();
  };
  if (!armies.length && !hasUnits) return null;
  return html`<${Card} title=${say("Saved armies", "Armées enregistrées")}>
    <ul class="list">
      ${armies.map(
        ({ id, name, models, points }) =>
          html`<li data-army=${name}>
            <span
              >${name}<small
                >${say("{models} models, {points} points", "{models} figurines, {points} points", { models, points: number(points, 0) })}</small
              ></span
            >
            <${Button} kind="chip" onClick=${() => send("POST armies/{army_id}/use", { side }, { army_id: id })}
              >${say("Use", "Utiliser")}<//
            >
            <${IconButton} icon="trash" title=${say("Delete", "Supprimer")} onClick=${() => doom({ id, name })} />
          </li>`,
      )}
    </ul>
    ${
      hasUnits &&
      html`<form class="row" onSubmit=${save}>
          <label class="field"
            ><span>${say("Save this one as", "Enregistrer celle-ci sous")}</span
            ><span class="input"><input maxlength="100" /></span
          ></label>
          <button class="button" style="flex: none">${say("Save", "Enregistrer")}</button>
        </form>
        <p class="hint">
          ${say("A new game saves both armies by itself.", "Une nouvelle partie enregistre d'elle-même les deux armées.")}
        </p>`
    }
    ${
      doomed &&
      html`<${Confirm}
        question=${say("Delete the army “{name}”?", "Supprimer l'armée « {name} » ?", doomed)}
        yes=${say("Delete", "Supprimer")}
        onYes=${() => send("DELETE armies/{army_id}", null, { army_id: doomed.id })}
        onClose=${() => doom(null)}
      />`
    }
  <//>`;
}
