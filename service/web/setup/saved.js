/** What the club keeps from game to game: its armies and its layouts. */
import { useState } from "preact/hooks";
import { announce, send, useReply } from "../lib/api.js";
import { useCounter } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { number, say, tableSize } from "../lib/words.js";
import { Button, Card, deleteButton, Dialog, Fold, hint } from "../ui/controls.js";

/** @import { Snapshot } from "../lib/types.js" */

/** @param {{live: Snapshot, side: string}} props */
export function SavedArmies({ live, side }) {
  const [round, refresh] = useCounter();
  const { dialog, ask } = useConfirming();
  const armies = useReply("GET armies", {}, `${round} ${live.setup_undo?.id}`).value ?? [];
  const hasUnits = live.state.units.some((unit) => unit.side === side);
  const save = async (/** @type {string} */ name) => {
    if (await send("POST armies", { side, name: name || null }))
      announce(say("The army is saved.", "L'armée est enregistrée."));
    refresh();
  };
  if (!armies.length && !hasUnits) return null;
  const rows = armies.map(({ id: army_id, name, models, points }) => {
    const size = { models, points: number(points, 0) };
    const question = say("Delete the army “{name}”?", "Supprimer l'armée « {name} » ?", { name });
    return html`<${SavedRow}
      data-army=${name}
      name=${name}
      detail=${say("{models} models, {points} points", "{models} figurines, {points} points", size)}
      onUse=${() => send("POST armies/{army_id}/use", { side }, { army_id })}
      onDelete=${() => ask(question, () => send("DELETE armies/{army_id}", null, { army_id }))}
    />`;
  });
  return html`<${Card} title=${say("Saved armies", "Armées enregistrées")}>
    <ul class="list">
      ${rows}
    </ul>
    ${hasUnits && html`<${SaveAs} onSave=${save} />`}
    ${hasUnits && hint(say("A new game saves both armies by itself.", "Une nouvelle partie enregistre d'elle-même les deux armées."))}
    ${dialog}
  <//>`;
}

/** @param {{live: Snapshot}} props */
export function SavedLayouts({ live }) {
  const { dialog, ask } = useConfirming();
  const layouts = useReply("GET layouts", {}, live.setup_undo?.id).value ?? [];
  const save = (/** @type {string} */ name) => {
    const write = async () =>
      (await send("PUT layouts", null, { name })) &&
      announce(say("The layout is saved.", "La disposition est enregistrée."));
    if (!layouts.some((layout) => layout.name === name)) return write();
    const question = say("Replace the layout “{name}”?", "Remplacer la disposition « {name} » ?", { name });
    ask(question, write, say("Replace", "Remplacer"));
  };
  const rows = layouts.map(({ name, table }) => {
    const question = say("Delete the layout “{name}”?", "Supprimer la disposition « {name} » ?", { name });
    return html`<${SavedRow}
      name=${name}
      detail=${tableSize(table.width, table.depth)}
      onUse=${() => send("POST game/layout", { name })}
      onDelete=${() => ask(question, () => send("DELETE layouts", null, { name }))}
    />`;
  });
  return html`<${Fold} title=${say("Saved layouts ({n})", "Dispositions enregistrées ({n})", { n: layouts.length })}>
    <ul class="list">
      ${rows}
    </ul>
    <${SaveAs} required onSave=${save} />${dialog}
  <//>`;
}

const SavedRow = ({ name, detail, onUse, onDelete, ...rest }) =>
  html`<li ...${rest}>
    <span>${name}<small>${detail}</small></span>
    <${Button} kind="chip" onClick=${onUse}>${say("Use", "Utiliser")}<//>${deleteButton(onDelete)}
  </li>`;

function SaveAs({ required, onSave }) {
  const submit = (event) => {
    event.preventDefault();
    onSave(event.currentTarget.querySelector("input").value.trim());
  };
  return html`<form class="row" onSubmit=${submit}>
    <label class="field">
      <span>${say("Save this one as", "Enregistrer celle-ci sous")}</span>
      <span class="input"><input required=${required} maxlength="100" /></span>
    </label>
    <button class="button" style="flex: none">${say("Save", "Enregistrer")}</button>
  </form>`;
}

/** `ask` puts a question in `dialog`, before something is lost. */
function useConfirming() {
  const [dialog, setDialog] = useState(/** @type {unknown} */ (null));
  const close = () => setDialog(null);
  /** @param {string} question @param {() => Promise<unknown>} onYes */
  const ask = (question, onYes, yes = say("Delete", "Supprimer")) =>
    setDialog(
      html`<${Dialog} title=${question} onClose=${close}>
        <div class="row">
          <${Button} onClick=${close}>${say("Keep it", "Garder")}<//>
          <${Button} kind="danger" onClick=${() => onYes().then(close)}>${yes}<//>
        </div>
      <//>`,
    );
  return { dialog, ask };
}
