/** What can be declared about, or corrected on, a picked model. */
import { useState } from "preact/hooks";
import { act, edit } from "../lib/api.js";
import { html } from "../lib/html.js";
import { byId } from "../lib/lists.js";
import { baseName, label, statusNames, terrainName } from "../lib/names.js";
import { said, say } from "../lib/words.js";
import { HullButton } from "../table/hull.js";
import { distance, turnedAbout } from "../table/shapes.js";
import { Button, Card, Chip, Dialog, hint, SidePicker } from "../ui/controls.js";
import { fieldsOf, LengthField, NumberField, Select, TextField } from "../ui/fields.js";
import { declarable } from "./declarations.js";
import { causes } from "./prompts.js";

/** @import { SetStatus } from "../lib/openapi.js" */
/** @import { About, Miniature, Rules, ScreenProps, Terrain } from "../lib/types.js" */

const NEAR_OBJECTIVE_IN = 4;

/**
 * `onChange` is given the keys of a model that describe its base. Trays come in any size, so their sides can be typed.
 * @param {{about: About, base: {base_mm?: number[], base_shape?: string | null}, onChange: Function, bare?: boolean}} props
 */
export function BasePicker({ about, base: { base_mm: mm, base_shape: shape }, onChange, bare }) {
  const choose = (base_mm, base_shape) => base_mm && onChange({ base_mm, base_shape, hull: null });
  const known = [
    ...about.base_sizes_mm.map((size) => [size, null]),
    ...about.rectangle_sizes_mm.map((size) => [size, "rectangle"]),
  ];
  const value = [mm, mm && shape === "rectangle" ? shape : null];
  const options = [...(known.some((each) => String(each) === String(value)) ? [] : [value]), ...known].map((each) => [
    each,
    each[0] ? baseName(/** @type {number[]} */ (each[0]), /** @type {string} */ (each[1])) : say("Hull", "Coque"),
  ]);
  const [long, short = long] = mm ?? [];
  const sides = html`<${NumberField}
      title=${say("Base's length, in mm", "Longueur du socle, en mm")}
      value=${long}
      onChange=${(typed) => typed && choose([typed, short], shape)}
    />
    <${NumberField}
      title=${say("Base's width, in mm", "Largeur du socle, en mm")}
      value=${short}
      onChange=${(typed) => typed && choose([long, typed], shape)}
    />`;
  return html`<${Select}
      title=${say("Base", "Socle")}
      bare=${bare}
      options=${options}
      value=${value}
      onChange=${([size, itsShape]) => choose(size, itsShape)}
    />
    ${value[1] && !bare && sides}`;
}

/** @param {Miniature} model @param {Miniature["status"]} status */
const statusChip = (model, status) =>
  html`<${Chip}
    on=${model.status === status}
    onClick=${() => act("status", { models: [model.id], status: model.status === status ? "active" : status })}
  >
    ${statusNames()[status]}
  <//>`;

/** @param {{rules: Rules, model: Miniature}} props */
export function Injuries({ rules, model }) {
  const fall = (/** @type {SetStatus["cause"]} */ cause) =>
    act("status", { models: [model.id], status: "dead", cause });
  /** @type {Miniature["status"][]} */
  const wounds = rules.rout ? ["knocked_down", "stunned"] : model.status === "knocked_down" ? ["knocked_down"] : [];
  return [
    causes(rules).map(
      ([cause, words]) => html`<${Button} kind="chip danger" onClick=${() => fall(cause)}>${words}<//>`,
    ),
    wounds.map((status) => statusChip(model, status)),
  ];
}

/** @param {ScreenProps & {model: Miniature}} props */
export function ModelCard({ live, about, model }) {
  const { state, game } = live;
  const { rules } = game;
  const [editing, setEditing] = useState(false);
  const models = [model.id];
  const unit = state.models.filter((each) => model.unit && each.unit === model.unit).map(({ id }) => id);
  const others = Object.entries(rules.markers).filter(([marker]) => !declarable(game, model).includes(marker));
  const markers = others.map(([marker, title]) => {
    const shock = marker === "battle-shocked";
    const on = shock ? model.battle_shocked : model.markers.includes(marker);
    const whom = shock && unit.length ? unit : models;
    const toggle = () => act("mark", { models: whom, marker, on: !on, lapses: shock });
    return html`<${Chip} on=${on} onClick=${toggle}>${said(title)}<//>`;
  });
  const near = (thing) => distance([thing.x, thing.y], [model.x, model.y]) < NEAR_OBJECTIVE_IN;
  const artefacts = state.objectives.filter((objective) => model.carrying === objective.id || near(objective));
  const carrying = artefacts.map((objective) => {
    const on = model.carrying === objective.id;
    return html`<${Chip}
      on=${on}
      onClick=${() => act("carry", { model: model.id, objective: on ? null : objective.id })}
    >
      ${say("Carries {objective}", "Porte {objective}", { objective: label(objective) })}
    <//>`;
  });
  const shelters = state.terrain.filter(
    (piece) => ["building", "bunker"].includes(piece.kind) && piece.footprint.some(([x, y]) => near({ x, y })),
  );
  const enter = (/** @type {Terrain} */ piece) =>
    act("status", { models: unit.length ? unit : models, status: "embarked", inside: piece.id });
  const { other_place: other, x, y, z } = model;
  const flip = () => edit({ models: [{ id: model.id, ...other, other_place: { x, y, z } }] });
  const more = html`<${Button} kind="chip" icon="pencil" onClick=${() => setEditing(true)}
    >${say("Edit", "Modifier")}<//
  >`;
  return html`<${Card} title=${say("This model", "Cette figurine")} aside=${more}>
    ${live.presence[model.id] && hint(say("The camera cannot see it now: this is its last known place.", "La caméra ne la voit pas : ceci est sa dernière position connue."))}
    <${SidePicker}
      state=${state}
      value=${model.side}
      onChange=${(side) => edit({ models: [{ id: model.id, side, ...(side !== model.side && { unit: null }) }] })}
    />
    ${other && html`<${Button} icon="swap" onClick=${flip}>${other.z > z ? say("It is upstairs", "Elle est à l'étage") : say("It is on the ground", "Elle est au sol")}<//>`}
    <div class="chips">
      ${markers}${(rules.mission.objectives.carried || rules.mission.control.carrier_holds) && carrying}
      ${rules.rout && statusChip(model, "fleeing")}${statusChip(model, "reserve")}${statusChip(model, "embarked")}
      ${shelters.map((piece) => html`<${Chip} onClick=${() => enter(piece)}>${say("Inside {terrain}", "Dans {terrain}", { terrain: terrainName(piece) })}<//>`)}
    </div>
    <${Footprint} live=${live} model=${model} />
    ${editing && html`<${ModelDialog} live=${live} about=${about} model=${model} onClose=${() => setEditing(false)} />`}
  <//>`;
}

/** Its heading, a tray's front, and an outline of its own. @param {{live: ScreenProps["live"], model: Miniature}} props */
export function Footprint({ live, model }) {
  const { id, x, y, angle, hull, base_mm, front } = model;
  const isTray = !hull && model.base_shape === "rectangle";
  const turn = (/** @type {number} */ degrees) =>
    edit({ models: [{ id, angle: (angle + degrees + 360) % 360, hull: hull?.map(turnedAbout([x, y], degrees)) }] });
  // A regiment is wider than it is deep, so a long side is offered first.
  const nextFront = () =>
    edit({ models: [{ id, front: /** @type {Miniature["front"]} */ (((front ?? 0) + 90) % 360) }] });
  return html`<div class="chips">
    ${
      (hull || isTray || base_mm?.length === 2) &&
      html`<${Button} kind="chip" onClick=${() => turn(-15)}>↺ 15°<//
        ><${Button} kind="chip" onClick=${() => turn(15)}>↻ 15°<//>`
    }
    ${isTray && html`<${Button} kind="chip" onClick=${nextFront}>${front == null ? say("Mark its front", "Marquer son avant") : say("Next side is the front", "L'avant est le côté suivant")}<//>`}
    <${HullButton} live=${live} model=${model} />
  </div>`;
}

/** @param {ScreenProps & {model: Miniature, onClose: () => void}} props */
function ModelDialog({ live: { state }, about, model, onClose }) {
  const change = (/** @type {Partial<Miniature>} */ changes) => edit({ models: [{ id: model.id, ...changes }] });
  const field = fieldsOf(model, change);
  const units = [[null, say("On its own", "Isolée")], ...state.units.map((unit) => [unit.id, label(unit)])];
  const join = (id) => change({ unit: id, side: byId(state.units, id)?.side ?? model.side });
  const words = (/** @type {string} */ typed) => change({ keywords: typed.split(",").filter((word) => word.trim()) });
  return html`<${Dialog} title=${label(model)} onClose=${onClose}>
    <div class="form">
      ${field(TextField, "name", say("Name", "Nom"))}
      <${Select} title=${say("Unit", "Unité")} options=${units} value=${model.unit ?? null} onChange=${join} />
      <${BasePicker} about=${about} base=${model} onChange=${change} />
      ${field(NumberField, "angle", say("Angle, in degrees", "Angle, en degrés"))}
      ${field(LengthField, "z", say("Stands above the table", "Hauteur au-dessus de la table"))}
      ${field(LengthField, "height", say("Its own height", "Sa taille"))}
      ${field(LengthField, "move", say("Move, if not the usual", "Mouvement, s'il diffère"))}
      ${field(LengthField, "scouts", say("Scout move", "Mouvement d'éclaireur"))}
      ${field(NumberField, "oc", say("Objective control", "Contrôle d'objectif"))}
      ${field(NumberField, "points", say("Points", "Points"))}
      ${field(NumberField, "leadership", say("Leadership", "Commandement"))}
    </div>
    <${TextField}
      title=${say("Keywords, with commas between", "Mots-clés (anglais), séparés par des virgules")}
      value=${model.keywords.join(", ")}
      onChange=${words}
    />
    <${Button} kind="danger" icon="trash" onClick=${() => edit({ remove: [model.id] })}
      >${say("Delete: it is not a model", "Supprimer : ce n'est pas une figurine")}<//
    >
  <//>`;
}
