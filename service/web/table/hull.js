/** Tracing a model's outline, close up. It is drawn once, and then follows the model. */
import { useState } from "preact/hooks";
import { edit } from "../lib/api.js";
import { html } from "../lib/html.js";
import { label } from "../lib/names.js";
import { say } from "../lib/words.js";
import { Button, Dialog, hint } from "../ui/controls.js";
import { LengthField } from "../ui/fields.js";
import { Board } from "./board.js";
import { baseOutline, contains, distance, middle, nearest } from "./shapes.js";
import { ringPath } from "./view.js";

/** @import { Miniature, Snapshot } from "../lib/types.js" */
/** @import { Touch } from "./board.js" */
/** @import { View } from "./view.js" */

const LEAST_REACH_IN = 4.5;
const WIDEST_AT_IN = 1; // about the top of a tank's tracks

/** @param {{live: Snapshot, model: Miniature}} props */
export function HullButton({ live, model }) {
  const [open, setOpen] = useState(false);
  return html`<${Button} kind="chip" icon="pencil" onClick=${() => setOpen(true)}
      >${say("Draw its outline", "Tracer son contour")}<//
    >
    ${open && html`<${HullDialog} live=${live} model=${model} onClose=${() => setOpen(false)} />`}`;
}

/** @param {{live: Snapshot, model: Miniature, onClose: () => void}} props */
function HullDialog({ live, model, onClose }) {
  // Touches are kept, and not places, since a place depends on the height that it is read at.
  const [touches, setTouches] = useState(/** @type {Touch[]} */ ([]));
  const [edgeIn, setEdgeIn] = useState(WIDEST_AT_IN);
  const [around] = useState(() => {
    const reachIn = Math.max(LEAST_REACH_IN, ...baseOutline(model).map((at) => 1.5 * distance(at, [model.x, model.y])));
    return { x: model.x, y: model.y, reachIn };
  });
  const z = model.z + edgeIn;
  const hull = touches.map((touch) => touch.atHeight(z));

  const grab = (/** @type {Touch} */ { atHeight, reachIn }) => {
    const held = nearest(touches, (touch) => distance(touch.atHeight(z), atHeight(z)), reachIn);
    const move = (/** @type {Touch} */ to) => setTouches(touches.map((touch) => (touch === held ? to : touch)));
    return held && { move, drop: move, cancel: () => setTouches(touches) };
  };
  const save = async () => {
    // The camera follows the place that it has given the model, so that stays if it can.
    const [x, y] = contains(hull, [model.x, model.y]) ? [model.x, model.y] : middle(hull);
    if (await edit({ models: [{ id: model.id, x, y, hull, base_mm: null, base_shape: null }] })) onClose();
  };
  const draw = (/** @type {View} */ view) =>
    html`<g class="shape polygon route"><path d=${ringPath(view, hull, z)} /></g>
      ${hull.map(([x, y]) => html`<circle class="handle" transform="translate(${view.project(x, y, z)})" r=${6 * view.px} />`)}`;
  return html`<${Dialog} title=${label(model)} onClose=${onClose}>
    ${hint(say("Tap each corner of its hull, going round. Drag one to adjust it.", "Touchez chaque coin de sa coque, en faisant le tour. Faites-en glisser un pour l'ajuster."))}
    <div class="close-up">
      <${Board}
        moment=${live}
        around=${around}
        onTap=${(touch) => setTouches([...touches, touch])}
        onGrab=${grab}
        over=${draw}
      />
    </div>
    ${live.camera.optics && html`<${LengthField} title=${say("Height of the edge that you trace", "Hauteur du bord que vous tracez")} value=${edgeIn} onChange=${(inches) => setEdgeIn(inches ?? 0)} />`}
    <div class="row">
      <${Button} icon="undo" disabled=${!hull.length} onClick=${() => setTouches(touches.slice(0, -1))}
        >${say("Last point", "Dernier point")}<//
      >
      <${Button} kind="primary" disabled=${hull.length < 3} onClick=${save}>${say("Save", "Enregistrer")}<//>
    </div>
  <//>`;
}
