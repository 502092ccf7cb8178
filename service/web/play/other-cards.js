/** What can be declared about a picked objective or piece of terrain, and who is off the table. */
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { label, sideClass, sideName, statusNames } from "../lib/names.js";
import { said, say } from "../lib/words.js";
import { onTable } from "../table/shapes.js";
import { Button, Card, Chip, Fold } from "../ui/controls.js";

/** @import { ChangeTerrain, SetObjective } from "../lib/openapi.js" */
/** @import { Miniature, Objective, Snapshot, State, Terrain } from "../lib/types.js" */

/** @param {{live: Snapshot, objective: Objective}} props */
export function ObjectiveCard({ live: { state, game }, objective: { id, destroyed, secured_by } }) {
  const change = (/** @type {Partial<SetObjective>} */ fields) => act("objective", { objective: id, ...fields });
  return html`<${Card} title=${say("This objective", "Cet objectif")}>
    <div class="chips">
      <${Chip} on=${destroyed} onClick=${() => change({ destroyed: !destroyed })}>${say("Destroyed", "Détruit")}<//>
      ${
        game.rules.mission.control.securing &&
        state.sides.map(
          (side) =>
            html`<${Chip}
              on=${secured_by === side.id}
              onClick=${() => change({ secured_by: secured_by === side.id ? "" : side.id })}
            >
              ${say("Secured by {side}", "Sécurisé par {side}", { side: sideName(state, side.id) })}
            <//>`,
        )
      }
    </div>
  <//>`;
}

/** @param {{piece: Terrain}} props */
export function TerrainCard({ piece }) {
  const button = (/** @type {ChangeTerrain["change"]} */ change, /** @type {string} */ words) =>
    html`<${Button} kind="chip" onClick=${() => act("terrain", { change, terrain: piece.id })}>${words}<//>`;
  return html`<${Card} title=${say("This terrain", "Ce décor")}>
    <div class="chips">
      ${button("destroy", say("Destroyed", "Détruit"))}
      ${["building", "bunker"].includes(piece.kind) && [button("wreck", say("Wrecked", "Effondré")), button("explode", say("Exploded", "Explosé"))]}
      <a class="button chip" href="#setup/terrain">${say("Edit", "Modifier")}</a>
    </div>
  <//>`;
}

/** Models off the table, in groups that come back together. @param {{state: State, onBring: (models: Miniature[]) => void}} props */
export function OffTable({ state, onBring }) {
  /** @type {Map<string, Miniature[]>} */
  const groups = new Map();
  for (const model of state.models.filter((each) => !onTable(each))) {
    const key = JSON.stringify([model.status, (model.status !== "dead" && model.unit) || model.id]);
    groups.set(key, [...(groups.get(key) ?? []), model]);
  }
  const rows = [...groups.values()].map((models) => {
    const [first] = models;
    const unit = models.length > 1 && byId(state.units, first.unit);
    return html`<li class=${sideClass(state, first.side)}>
      <i class="swatch" />
      <span
        >${label(unit || first)}${models.length > 1 && ` × ${models.length}`}<small
          >${statusNames()[first.status]}</small
        ></span
      >
      <${Button} kind="chip" onClick=${() => onBring(models)}>${say("Place", "Placer")}<//>
    </li>`;
  });
  const title = say("Off the table ({n})", "Hors de la table ({n})", { n: [...groups.values()].flat().length });
  return (
    rows.length > 0 &&
    html`<${Fold} title=${title}
      ><ul class="list">
        ${rows}
      </ul><//
    >`
  );
}

/** @param {{live: Snapshot}} props */
export const Latest = ({ live: { news } }) =>
  news.length > 0 &&
  html`<${Card} title=${say("Latest", "Derniers événements")}>
    <ul class="news">
      ${news
        .slice(-5)
        .reverse()
        .map(({ text }) => html`<li>${said(text)}</li>`)}
    </ul>
  <//>`;
