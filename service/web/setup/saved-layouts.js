/** The club's own layouts. */
import { useState } from "preact/hooks";
import { announce, send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { say, tableSize } from "../lib/words.js";
import { Button, Fold, IconButton } from "../ui/controls.js";
import { Confirm } from "./frame.js";

/** @param {{live: import("../lib/types.js").Snapshot}} props */
export function SavedLayouts({ live }) {
  const layouts = useReply("GET layouts", {}, live.setup_undo?.id).value ?? [];
  const [asked, ask] = useState(/** @type {{question: string, yes: string, onYes: Function} | null} */ (null));

  const save = async (/** @type {string} */ name) =>
    (await send("PUT layouts", null, { name })) &&
    announce(say("The layout is saved.", "La disposition est enregistrée."));
  const submit = (event) => {
    event.preventDefault();
    const name = event.currentTarget.querySelector("input").value.trim();
    if (!layouts.some((layout) => layout.name === name)) return save(name);
    const question = say("Replace the layout “{name}”?", "Remplacer la disposition « {name} » ?", { name });
    ask({ question, yes: say("Replace", "Remplacer"), onYes: () => save(name) });
  };
  const forget = (/** @type {string} */ name) =>
    ask({
      question: say("Delete the layout “{name}”?", "Supprimer la disposition « {name} » ?", { name }),
      yes: say("Delete", "Supprimer"),
      onYes: () => send("DELETE layouts", null, { name }),
    });
  return html`<${Fold} title=${say("Saved layouts ({n})", "Dispositions enregistrées ({n})", { n: layouts.length })}>
    <ul class="list">
      ${layouts.map(
        ({ name, table }) =>
          html`<li>
            <span>${name}<small>${tableSize(table.width, table.depth)}</small></span>
            <${Button} kind="chip" onClick=${() => send("POST game/layout", { name })}>${say("Use", "Utiliser")}<//>
            <${IconButton} icon="trash" title=${say("Delete", "Supprimer")} onClick=${() => forget(name)} />
          </li>`,
      )}
    </ul>
    <form class="row" onSubmit=${submit}>
      <label class="field"
        ><span>${say("Save this one as", "Enregistrer celle-ci sous")}</span
        ><span class="input"><input required maxlength="100" /></span
      ></label>
      <button class="button" style="flex: none">${say("Save", "Enregistrer")}</button>
    </form>
    ${asked && html`<${Confirm} ...${asked} onClose=${() => ask(null)} />`}
  <//>`;
}
