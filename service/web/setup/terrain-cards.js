/** The forms for a picked piece of terrain or objective. */
import { edit } from "../lib/api.js";
import { html } from "../lib/html.js";
import { toggled, withChange } from "../lib/lists.js";
import { label, terrainKinds, terrainName, traitNames } from "../lib/names.js";
import { say } from "../lib/words.js";
import { middle, turnedAbout } from "../table/shapes.js";
import { Button, Card, Chip, deleteButton, Fold } from "../ui/controls.js";
import { fieldsOf, LengthField, NumberField, Select, TextField, Toggle } from "../ui/fields.js";
import { transformed } from "./sketching.js";

/** @import { About, Objective, State, Terrain } from "../lib/types.js" */

/** @param {{about: About, piece: Terrain, bare?: boolean, onChange: (changes: Partial<Terrain>) => unknown}} props */
export function KindAndHeight({ about: { terrain_kinds: kinds }, piece, bare, onChange }) {
  const field = fieldsOf(piece, onChange);
  // The new kind's usual height replaces the old kind's, but never one that was given.
  const given = piece.height !== kinds[piece.kind].height_in || piece.floors?.length;
  const setKind = (/** @type {Terrain["kind"]} */ kind) =>
    onChange({ kind, traits: null, height: given ? piece.height : kinds[kind].height_in });
  return [
    field(Select, "kind", say("Kind", "Type"), { bare, options: Object.entries(terrainKinds()), onChange: setKind }),
    field(LengthField, "height", say("Height", "Hauteur"), { bare }),
  ];
}

/** @param {{state: State, about: About, piece: Terrain, onDraw: (kind: string) => void}} props */
export function PieceForm({ state, about, piece, onDraw }) {
  const change = (/** @type {Partial<Terrain> | null} */ changes) =>
    edit({ terrain: withChange(state.terrain, piece.id, changes) });
  const field = fieldsOf(piece, change);
  const parts = (/** @type {string} */ key, fields) =>
    piece[key].map((part) => {
      const replace = (...parts) => change({ [key]: piece[key].flatMap((each) => (each === part ? parts : [each])) });
      const set = (/** @type {object} */ changes) => replace({ ...part, ...changes });
      return html`<div class="row">${fields(fieldsOf(part, set), set)}${deleteButton(() => replace())}</div>`;
    });
  const turn = (/** @type {number} */ degrees) =>
    change(transformed(piece, turnedAbout(middle(piece.footprint), degrees)));
  const traits = piece.traits ?? about.terrain_kinds[piece.kind].traits;
  const flip = (/** @type {string} */ trait) => change({ traits: toggled(traits, trait) });
  const pens = {
    floor: say("Floor", "Étage"),
    wall: say("Wall", "Mur"),
    door: say("Door or window", "Porte ou fenêtre"),
    ladder: say("Ladder", "Échelle"),
  };
  return html`<${Card} title=${terrainName(piece)} aside=${deleteButton(() => change(null))}>
    <div class="form"><${KindAndHeight} about=${about} piece=${piece} onChange=${change} /></div>
    ${parts("floors", (field) => field(LengthField, "height", say("Floor at a height of", "Étage à une hauteur de")))}
    ${parts("doors", (field, set) => [
      field(LengthField, "width", say("Opening's width", "Largeur de l'ouverture")),
      field(LengthField, "z", say("Its sill's height", "Hauteur de son seuil"), {
        onChange: (z) => set({ z, kind: z ? "window" : "door" }),
      }),
    ])}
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
      ${field(Toggle, "plate", say("It stands on a base plate", "Il est posé sur un socle"))}
      ${field(TextField, "name", say("Name", "Nom"))}
    <//>
  <//>`;
}

/** @param {{state: State, objective: Objective}} props */
export function ObjectiveForm({ state, objective }) {
  const change = (/** @type {Partial<Objective> | null} */ changes) =>
    edit({ objectives: withChange(state.objectives, objective.id, changes) });
  const areas = [[null, say("None", "Aucun")], ...state.terrain.map((piece) => [piece.id, terrainName(piece)])];
  const field = fieldsOf(objective, change);
  const remove = deleteButton(() => change(null));
  return html`<${Card} title=${say("Objective {name}", "Objectif {name}", { name: label(objective) })} aside=${remove}>
    <div class="form">
      ${field(LengthField, "x", say("From the left", "Depuis la gauche"))}
      ${field(LengthField, "y", say("From the top", "Depuis le haut"))}
      ${field(NumberField, "diameter_mm", say("Marker's width", "Largeur du pion"), { suffix: "mm" })}
      ${field(LengthField, "z", say("Stands above the table", "Hauteur au-dessus de la table"))}
      ${field(TextField, "name", say("Name", "Nom"))}
      ${field(Select, "terrain", say("Its building or area", "Son bâtiment ou sa zone"), { options: areas })}
    </div>
    ${field(Toggle, "edge", say("It is on the table's edge", "Il est au bord de la table"))}
  <//>`;
}
