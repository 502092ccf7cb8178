/** Picking a tournament layout, and checking the real terrain against the map. */
import { edit, send, useReply } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { byId, withChange } from "../lib/lists.js";
import { said, say, tableSize } from "../lib/words.js";
import { Label } from "../table/layers.js";
import { distance, turnedAbout } from "../table/shapes.js";
import { linePath, ringPath } from "../table/view.js";
import { Button, Card, warning } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { Select } from "../ui/fields.js";
import { transformed } from "./sketching.js";

/** @import { Placing } from "../lib/openapi.js" */
/** @import { Point, Snapshot, State } from "../lib/types.js" */
/** @import { View } from "../table/view.js" */

const BARB_IN = 0.45;

/** The data takes a second to load, so it is asked for only when it is wanted. @param {{live: Snapshot}} props */
export function TournamentCard({ live }) {
  const [choice, choose] = useDraft("tournament", /** @type {{layout?: string, deployment?: string} | null} */ (null));
  const { value: known, error } = useReply("GET tournament-layouts", choice && {});
  const credit = useReply("GET game/credit", {}, live.event).value;
  const title = say("Tournament layout (40k)", "Disposition de tournoi (40k)");
  if (!choice) return html`<${Button} onClick=${() => choose({})}>${title}<//><${Credit} credit=${credit} />`;

  const layouts = [
    ["", say("None: keep the terrain", "Aucune : garder le décor")],
    ...(known?.layouts ?? []).map(({ id, name }) => [id, name]),
  ];
  const own = byId(known?.layouts ?? [], choice.layout)?.deployment;
  const maps = (known?.deployments ?? [])
    .filter(({ table }) => !own || (table.width === own.table.width && table.depth === own.table.depth))
    .map(({ id, name, table }) => [id, `${name} (${tableSize(table.width, table.depth)})`]);
  const deployment = choice.deployment ?? own?.id ?? maps[0]?.[0];
  return html`<${Card} title=${title}>
    ${error && warning(error)}
    ${
      known &&
      html`<${Select}
          title=${say("Layout", "Disposition")}
          options=${layouts}
          value=${choice.layout ?? ""}
          onChange=${(layout) => choose({ layout })}
        />
        <${Select}
          title=${say("Deployment map", "Carte de déploiement")}
          options=${maps}
          value=${deployment}
          onChange=${(deployment) => choose({ ...choice, deployment })}
        />
        <${Button}
          kind="primary"
          onClick=${() => send("POST game/tournament-layout", { layout: choice.layout || null, deployment })}
          >${say("Lay it out", "La mettre en place")}<//
        >
        <${Credit} credit=${known.credit} />`
    }
  <//>`;
}

/** The last check. What it said of a piece lapses when that piece changes on the map. @param {State} state */
export function usePlacings({ terrain }) {
  const [last, keep] = useDraft("placings", /** @type {(Placing & {footprint: string})[]} */ ([]));
  const footprint = (/** @type {string} */ id) => String(byId(terrain, id)?.footprint);
  const found = last.filter((each) => each.footprint === footprint(each.id));
  const check = async () => {
    const fresh = await send("POST terrain/placings");
    if (fresh) keep(fresh.map((each) => ({ ...each, footprint: footprint(each.id) })));
  };
  const draw = (/** @type {View} */ view) =>
    found
      .filter(({ verdict }) => verdict !== "in_place")
      .map(({ id, verdict, seen, middle, shift }) => {
        const from = [middle[0] + shift[0], middle[1] + shift[1]];
        const back = /** @type {Point} */ (
          middle.map((end, axis) => end + (shift[axis] * BARB_IN) / (distance(from, middle) || 1))
        );
        const [left, right] = [-30, 30].map((degrees) => turnedAbout(middle, degrees)(back));
        return html`${
            verdict === "out" &&
            html`<g class="shape line fault"><path d=${ringPath(view, seen)} /></g>
              <g class="shape line template"
                ><path d=${linePath(view, [from, middle]) + linePath(view, [left, middle, right])}
              /></g>`
          } <${Label} view=${view} at=${middle} kind="over" lift=${16}>${verdict === "out" ? id : `${id} ?`}<//>`;
      });
  return { found, check, draw };
}

/** @param {{state: State, placings: ReturnType<typeof usePlacings>}} props */
export function PlacingCard({ state, placings: { found, check } }) {
  const wrong = found.filter(({ verdict }) => verdict !== "in_place");
  const leave = (/** @type {Placing} */ { id, middle, shift, turn_deg }) => {
    const turn = turnedAbout(middle, turn_deg);
    const moved = (/** @type {Point} */ at) =>
      /** @type {Point} */ (turn(at).map((inches, axis) => inches + shift[axis]));
    const piece = byId(state.terrain, id);
    return piece && edit({ terrain: withChange(state.terrain, id, transformed(piece, moved)) });
  };
  const count = { n: found.length - wrong.length, total: state.terrain.length };
  return html`<${Card} title=${say("Does the table match the map?", "La table suit-elle la carte ?")}>
    <p class=${found.length ? "aim" : "hint"}>
      ${found.length ? say("In place: {n} of {total}.", "À leur place : {n} sur {total}.", count) : say("Set each piece on its outline, stand back, and check.", "Posez chaque décor sur son contour, reculez, puis vérifiez.")}
    </p>
    <${Button} icon="camera" onClick=${check}>${say("Check the placing", "Vérifier le placement")}<//>
    <ul class="list" hidden=${!wrong.length}>
      ${wrong.map(
        (each) =>
          html`<li data-placing=${each.verdict}>
            <span>${said(each.reason)}</span>
            ${each.verdict === "out" && html`<${Button} kind="chip" onClick=${() => leave(each)}>${say("Leave it there", "Le laisser là")}<//>`}
          </li>`,
      )}
    </ul>
  <//>`;
}
