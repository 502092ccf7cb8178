/** Confirming what the camera proposes, and drawing the rest. */
import { useState } from "preact/hooks";
import { announce, edit, send } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { byId, freshIds, toggled, withChange } from "../lib/lists.js";
import { label, sideName } from "../lib/names.js";
import { say } from "../lib/words.js";
import { Board } from "../table/board.js";
import { ObjectiveMarker, TerrainPiece } from "../table/layers.js";
import { contains, distance, middle, onTable } from "../table/shapes.js";
import { Button, Card, hint } from "../ui/controls.js";
import { LengthField, Toggle } from "../ui/fields.js";
import { Step } from "./frame.js";
import { SavedLayouts } from "./saved.js";
import { useSketching } from "./sketching.js";
import { TableSize } from "./table-size.js";
import { KindAndHeight, ObjectiveForm, PieceForm } from "./terrain-cards.js";
import { PlacingCard, TournamentCard, usePlacings } from "./tournament.js";

/** @import { Proposal } from "../lib/openapi.js" */
/** @import { About, ScreenProps, State, Terrain } from "../lib/types.js" */
/** @import { Pen } from "./sketching.js" */

/** The proposals that are not on the map already, under ids of their own. @param {State} state @param {Proposal} found @returns {Proposal} */
function unknownTo(state, found) {
  const renamed = (list, /** @type {string} */ prefix) => {
    const ids = freshIds(state, prefix, list.length);
    return list.map((each, index) => ({ ...each, id: ids[index] }));
  };
  const newPiece = (/** @type {Terrain} */ piece) =>
    !state.terrain.some(({ footprint }) => contains(footprint, middle(piece.footprint)));
  const newMarker = ({ x, y }) => !state.objectives.some((each) => distance([each.x, each.y], [x, y]) < 1);
  return {
    terrain: renamed(found.terrain.filter(newPiece), "t"),
    objectives: renamed(found.objectives.filter(newMarker), "o"),
  };
}

/** @param {ScreenProps} props */
export function TerrainStep({ live, about }) {
  const { state, game, camera } = live;
  const sketch = useSketching(state, game.rules.mission.objectives.diameter_mm);
  const [proposal, setProposal] = useDraft(
    `terrain ${state.table.width} ${state.table.depth}`,
    /** @type {Proposal | null} */ (null),
  );
  const [refused, setRefused] = useDraft("refused terrain", /** @type {string[]} */ ([]));
  const placings = usePlacings(state);
  const [saidBare, setBare] = useState(/** @type {boolean | null} */ (null));
  // A picture kept as the bare terrain would hide any model that is in it, so this is assumed only when it is safe.
  const bare = saidBare ?? (camera.tracking === "ok" && camera.kind !== "photo" && !state.models.some(onTable));
  const objective = byId(state.objectives, sketch.picked);
  const kept = (list) => list.filter(({ id }) => !refused.includes(id));

  const propose = async () => {
    const found =
      (!bare || (await send("PUT pictures/{name}", null, { name: "terrain" }))) &&
      (await send("POST terrain/proposals"));
    const usual = (piece) => ({ ...piece, height: about.terrain_kinds[piece.kind].height_in });
    const fresh = found && unknownTo(state, { ...found, terrain: found.terrain.map(usual) });
    setRefused([]);
    if (fresh?.terrain.length || fresh?.objectives.length) setProposal(fresh);
    else if (found) announce(say("Nothing new was found", "Rien de nouveau"));
  };
  const accept = async ({ terrain, objectives }) => {
    // The map may have changed while the proposal waited.
    const fresh = unknownTo(state, { terrain: kept(terrain), objectives: kept(objectives) });
    const changes = {
      terrain: [...state.terrain, ...fresh.terrain],
      objectives: [...state.objectives, ...fresh.objectives],
    };
    if (await edit(changes)) setProposal(null);
  };
  const stage = html`<${Board}
    moment=${{ ...live, state: sketch.shown }}
    zones
    editing
    kinds=${{ [sketch.picked]: "picked" }}
    onTap=${sketch.tap}
    onGrab=${sketch.grab}
    under=${(view) =>
      proposal && [
        kept(proposal.terrain).map(
          (piece) => html`<${TerrainPiece} view=${view} piece=${piece} kind="proposed" named />`,
        ),
        kept(proposal.objectives).map(
          (each) => html`<${ObjectiveMarker} view=${view} state=${state} objective=${each} kind="proposed" />`,
        ),
      ]}
    over=${(view) => [placings.draw(view), sketch.draw(view)]}
  />`;
  const pen = (/** @type {string} */ words, /** @type {Pen} */ wanted) =>
    html`<${Button} kind="chip" icon="plus" onClick=${() => sketch.take(wanted)}>${words}<//>`;
  const noModels = say("No models are on the table yet", "Aucune figurine n'est encore posée");
  const confirm =
    proposal &&
    html`<${Button} kind="primary" onClick=${() => accept(proposal)}>${say("Accept these", "Accepter")}<//>`;
  return html`<${Step}
    live=${live}
    name="terrain"
    intro=${say("Tap a piece to give its kind, height and floors. Drag it or its corners to adjust it.", "Touchez un décor pour donner son type, sa hauteur et ses étages. Faites-le glisser, lui ou ses coins, pour l'ajuster.")}
    stage=${stage}
    onward=${confirm}
    subject=${[sketch.picked, sketch.pen?.kind, Boolean(proposal)]}
  >
    ${sketch.pen && html`<${PenCard} sketch=${sketch} pen=${sketch.pen} />`}
    ${proposal && html`<${Proposals} proposal=${proposal} about=${about} refused=${refused} onRefuse=${setRefused} onChange=${setProposal} />`}
    ${sketch.piece && html`<${PieceForm} key=${sketch.picked} state=${state} about=${about} piece=${sketch.piece} onDraw=${(kind) => sketch.take({ kind })} />`}
    ${objective && html`<${ObjectiveForm} key=${sketch.picked} state=${state} objective=${objective} />`}
    ${camera.optics && !proposal && state.terrain.length > 0 && html`<${PlacingCard} state=${state} placings=${placings} />`}
    ${
      camera.optics &&
      !proposal &&
      html`<${Card} title=${say("From the camera", "D'après la caméra")}>
        <${Toggle} title=${noModels} value=${bare} onChange=${setBare} />
        <${Button} kind=${state.terrain.length ? "" : "primary"} icon="camera" onClick=${propose}
          >${say("Find terrain and objectives", "Chercher décors et objectifs")}<//
        >
        ${
          camera.pictures.includes("terrain") &&
          html`${hint(say("A picture of the bare terrain is kept, from game to game. If the terrain has moved since, find it again with no models on the table, or forget the picture.", "Une image du décor nu est gardée, de partie en partie. Si le décor a bougé depuis, cherchez-le à nouveau sans figurine sur la table, ou oubliez l'image."))}
            <${Button} icon="trash" onClick=${() => send("DELETE pictures/{name}", null, { name: "terrain" })}
              >${say("Forget the picture", "Oublier l'image")}<//
            >`
        }
      <//>`
    }
    ${
      !camera.optics &&
      game.stage === "setup" &&
      html`<${Card}
        ><${TableSize} about=${about} value=${state.table} onChange=${(table) => send("PUT game/table", table)}
      /><//>`
    }
    <${TournamentCard} live=${live} />
    <${Card} title=${say("Draw by hand", "Dessiner à la main")}>
      <div class="chips">
        ${pen(say("Terrain", "Décor"), { kind: "terrain" })}${pen(say("Objective", "Objectif"), { kind: "objective" })}
        ${state.sides.map(({ id }) => pen(say("Zone of {side}", "Zone de {side}", { side: sideName(state, id) }), { kind: "zone", side: id }))}
      </div>
    <//>
    <${SavedLayouts} live=${live} />
  <//>`;
}

/** @param {{sketch: ReturnType<typeof useSketching>, pen: Pen}} props */
function PenCard({ sketch, pen }) {
  const outline = say("Drag a rectangle, or tap each corner.", "Tracez un rectangle, ou touchez chaque coin.");
  const hints = {
    terrain: outline,
    zone: outline,
    floor: say("Give the floor's height, then trace it.", "Donnez la hauteur de l'étage, puis tracez-le."),
    wall: say("Tap each end and bend of the wall.", "Touchez chaque bout et chaque angle du mur."),
  };
  return html`<${Card}
    kind="prompt"
    title=${hints[pen.kind] ?? say("Tap the table to place", "Touchez la table pour placer")}
  >
    ${pen.kind === "floor" && html`<${LengthField} title=${say("Floor at a height of", "Étage à une hauteur de")} value=${pen.z} onChange=${(z) => z && sketch.take({ kind: "floor", z })} />`}
    <div class="row">
      <${Button} onClick=${() => sketch.take(null)}>${say("Cancel", "Annuler")}<//>
      ${sketch.back && html`<${Button} icon="undo" onClick=${sketch.back}>${say("Last point", "Dernier point")}<//>`}
      ${sketch.finish && html`<${Button} kind="primary" onClick=${sketch.finish}>${say("Done", "Terminé")}<//>`}
    </div>
  <//>`;
}

/** @param {{proposal: Proposal, about: About, refused: string[], onRefuse: Function, onChange: Function}} props */
function Proposals({ proposal, about, refused, onRefuse, onChange }) {
  const toggle = (/** @type {string} */ id, /** @type {unknown} */ words) =>
    html`<${Toggle} title=${words} value=${!refused.includes(id)} onChange=${() => onRefuse(toggled(refused, id))} />`;
  const change = (/** @type {string} */ id, /** @type {Partial<Terrain>} */ changes) =>
    onChange((last) => ({ ...last, terrain: withChange(last.terrain, id, changes) }));
  const cancel = html`<${Button} kind="chip" onClick=${() => onChange(null)}>${say("Cancel", "Annuler")}<//>`;
  return html`<${Card} kind="prompt" title=${say("The camera proposes", "La caméra propose")} aside=${cancel}>
    ${hint(say("Check each kind and give its height, which the camera cannot measure. Add floors after accepting.", "Vérifiez chaque type et donnez sa hauteur, que la caméra ne peut pas mesurer. Ajoutez les étages ensuite."))}
    ${proposal.terrain.map(
      (piece) =>
        html`<div class="proposal">
          <${KindAndHeight} bare about=${about} piece=${piece} onChange=${(changes) => change(piece.id, changes)} />
          ${toggle(piece.id, piece.id)}
        </div>`,
    )}
    ${proposal.objectives.map((each) => toggle(each.id, say("Objective {name}", "Objectif {name}", { name: label(each) })))}
  <//>`;
}
