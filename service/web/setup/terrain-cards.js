/** The forms for a picked piece of terrain or objective. */
import { edit } from "../lib/api.js";
import { html } from "../lib/html.js";
import { withChange } from "../lib/lists.js";
import { label, terrainKinds, terrainName, traitNames } from "../lib/names.js";
import { say } from "../lib/words.js";
import { middle, turnedAbout } from "../table/shapes.js";
import {
  Button,
  Card,
  Chip,
  Fold,
  IconButton,
  LengthField,
  NumberField,
  Select,
  TextField,
  Toggle,
} from "../ui/controls.js";
import { transformed } from "./sketching.js";

/** @import { About, Objective, State, Terrain } from "../lib/types.js" */

/** The new kind's usual height replaces the old kind's, but never one that was given. @param {About} about @param {Terrain} piece @param {Terrain["kind"]} kind */
export function asKind({ terrain_kinds: kinds }, piece, kind) {
  const given = piece.height !== kinds[piece.kind].height_in || piece.floors?.length;
  return { kind, traits: null, height: given ? piece.height : kinds[kind].height_in };
}

/** @param {{state: State, about: About, piece: Terrain, onDraw: (kind: string) => void}} props */
export function PieceForm({ state, about, piece, onDraw }) {
  const change = (/** @type {Partial<Terrain>} */ changes) =>
    edit({ terrain: withChange(state.terrain, piece.id, changes) });
  const changePart = (/** @type {string} */ key, /** @type {number} */ index, /** @type {object | null} */ changes) =>
    change({
      [key]: piece[key].flatMap((part, at) => (at !== index ? [part] : changes ? [{ ...part, ...changes }] : [])),
    });
  const parts = (/** @type {string} */ key, fields) =>
    piece[key]?.map(
      (part, index) =>
        html`<div class="row">
          ${fields(part, (changes) => changePart(key, index, changes))}
          <${IconButton}
            icon="trash"
            title=${say("Delete", "Supprimer")}
            onClick=${() => changePart(key, index, null)}
          />
        </div>`,
    );
  const remove = () => edit({ terrain: withChange(state.terrain, piece.id, null) });
  const turn = (/** @type {number} */ degrees) =>
    change(transformed(piece, turnedAbout(middle(piece.footprint), degrees)));
  const traits = piece.traits ?? about.terrain_kinds[piece.kind].traits;
  const flip = (/** @type {string} */ trait) =>
    change({ traits: traits.includes(trait) ? traits.filter((each) => each !== trait) : [...traits, trait] });
  const pens = {
    floor: say("Floor", "Étage"),
    wall: say("Wall", "Mur"),
    door: say("Door or window", "Porte ou fenêtre"),
    ladder: say("Ladder", "Échelle"),
  };
  return html`<${Card}
    title=${terrainName(piece)}
    aside=${html`<${IconButton} icon="trash" title=${say("Delete", "Supprimer")} onClick=${remove} />`}
  >
    <div class="form">
      <${Select}
        title=${say("Kind", "Type")}
        options=${Object.entries(terrainKinds())}
        value=${piece.kind}
        onChange=${(kind) => change(asKind(about, piece, kind))}
      />
      <${LengthField}
        title=${say("Height", "Hauteur")}
        value=${piece.height}
        onChange=${(height) => change({ height })}
      />
    </div>
    ${parts("floors", (floor, set) => html`<${LengthField} title=${say("Floor at a height of", "Étage à une hauteur de")} value=${floor.height} onChange=${(height) => set({ height })} />`)}
    ${parts(
      "doors",
      (door, set) =>
        html`<${LengthField}
            title=${say("Opening's width", "Largeur de l'ouverture")}
            value=${door.width}
            onChange=${(width) => set({ width })}
          />
          <${LengthField}
            title=${say("Its sill's height", "Hauteur de son seuil")}
            value=${door.z}
            onChange=${(z) => set({ z, kind: z ? "window" : "door" })}
          />`,
    )}
    ${parts("walls", () => html`<span>${say("Wall", "Mur")}</span>`)}${parts("ladders", () => html`<span>${say("Ladder", "Échelle")}</span>`)}
    <div class="chips">
      ${Object.entries(pens).map(([kind, words]) => html`<${Button} kind="chip" icon="plus" onClick=${() => onDraw(kind)}>${words}<//>`)}
      <${Button} kind="chip" onClick=${() => turn(-15)}>↺ 15°<//>
      <${Button} kind="chip" onClick=${() => turn(15)}>↻ 15°<//>
    </div>
    <${Fold} title=${say("Traits and name", "Traits et nom")}>
      <div class="chips">
        ${about.traits.map((trait) => html`<${Chip} on=${traits.includes(trait)} onClick=${() => flip(trait)}>${traitNames()[trait] ?? trait}<//>`)}
      </div>
      <${Toggle} on=${piece.plate} onChange=${(plate) => change({ plate })}
        >${say("It stands on a base plate", "Il est posé sur un socle")}<//
      >
      <${TextField}
        title=${say("Name", "Nom")}
        value=${piece.name}
        onChange=${(name) => change({ name: name || null })}
      />
    <//>
  <//>`;
}

/** @param {{state: State, objective: Objective}} props */
export function ObjectiveForm({ state, objective }) {
  const change = (/** @type {Partial<Objective> | null} */ changes) =>
    edit({ objectives: withChange(state.objectives, objective.id, changes) });
  const areas = [[null, say("None", "Aucun")], ...state.terrain.map((piece) => [piece.id, terrainName(piece)])];
  const remove = html`<${IconButton} icon="trash" title=${say("Delete", "Supprimer")} onClick=${() => change(null)} />`;
  return html`<${Card} title=${say("Objective {name}", "Objectif {name}", { name: label(objective) })} aside=${remove}>
    <div class="form">
      <${LengthField}
        title=${say("From the left", "Depuis la gauche")}
        value=${objective.x}
        onChange=${(x) => change({ x })}
      />
      <${LengthField}
        title=${say("From the top", "Depuis le haut")}
        value=${objective.y}
        onChange=${(y) => change({ y })}
      />
      <${NumberField}
        title=${say("Marker's width", "Largeur du pion")}
        suffix="mm"
        value=${objective.diameter_mm}
        onChange=${(mm) => change({ diameter_mm: mm })}
      />
      <${LengthField}
        title=${say("Stands above the table", "Hauteur au-dessus de la table")}
        value=${objective.z}
        onChange=${(z) => change({ z })}
      />
      <${TextField}
        title=${say("Name", "Nom")}
        value=${objective.name}
        onChange=${(name) => change({ name: name || null })}
      />
      <${Select}
        title=${say("Its building or area", "Son bâtiment ou sa zone")}
        options=${areas}
        value=${objective.terrain ?? null}
        onChange=${(terrain) => change({ terrain })}
      />
    </div>
    <${Toggle} on=${objective.edge} onChange=${(edge) => change({ edge })}
      >${say("It is on the table's edge", "Il est au bord de la table")}<//
    >
  <//>`;
}
