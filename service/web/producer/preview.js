/** The overlay as OBS shows it, over the camera's picture, with a pen. */
import { useRef, useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { useCounter, useSize } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { number, say } from "../lib/words.js";
import { Picture } from "../table/picture.js";
import { distance } from "../table/shapes.js";
import { Button, hint, Segments, warning } from "../ui/controls.js";

/** @import { Desk } from "../lib/openapi.js" */
/** @import { Point } from "../lib/types.js" */

const [WIDTH_PX, HEIGHT_PX] = [1920, 1080];
const SHORTEST_STEP_PX = 8;
const MOST_POINTS = 500;

/** @param {{filmed: boolean, desk: Desk}} props */
export function Preview({ filmed, desk }) {
  const inks = {
    "#f5e663": say("Yellow", "Jaune"),
    "#ffffff": say("White", "Blanc"),
    "#ff6f61": say("Red", "Rouge"),
    "#4ee0b5": say("Green", "Vert"),
  };
  const [colour, setColour] = useState(Object.keys(inks)[0]);
  const [arrow, setArrow] = useState(true);
  const pens = [
    [true, say("Arrow", "Flèche")],
    [false, say("Line", "Trait")],
  ];
  const blank = !desk.has_drawing;
  return html`<section class="preview">
    <${Caveats} desk=${desk} />
    <${Monitor} filmed=${filmed}><${Pad} colour=${colour} arrow=${arrow} /><//>
    <div class="pens">
      <${Segments} title=${say("Pen", "Stylo")} options=${pens} value=${arrow} onChange=${setArrow} />
      <div class="inks">
        ${Object.entries(inks).map(
          ([ink, name]) =>
            html`<button aria-label=${name} aria-pressed=${ink === colour} onClick=${() => setColour(ink)}>
              <i style=${{ background: ink }} />
            </button>`,
        )}
      </div>
      ${hint(say("Drag on the picture to draw.", "Glissez sur l’image pour dessiner."))}
      <${Button} icon="undo" disabled=${blank} onClick=${() => send("POST broadcast/drawing/undo")}>
        ${say("Undo", "Annuler")}
      <//>
      <${Button} icon="trash" disabled=${blank} onClick=${() => send("POST broadcast/drawing/clear")}>
        ${say("Clear", "Effacer")}
      <//>
    </div>
  </section>`;
}

/** Why the overlay may not match the picture. @param {{desk: Desk}} props */
function Caveats({ desk: { rings_off_air, settings } }) {
  const late = say(
    "As on air, the overlay is {n} s behind the table. The picture here is live.",
    "Comme à l’antenne, l’habillage a {n} s de retard sur la table. L’image est ici en direct.",
    { n: number(settings.delay_s) },
  );
  return html`
    ${rings_off_air && warning(say("The rings are off air.", "Les cercles ne sont pas à l’antenne."))}
    ${settings.delay_s > 0 && hint(late)}
  `;
}

/** The real source at its real size, made smaller. @param {{filmed: boolean, children: unknown}} props */
function Monitor({ filmed, children }) {
  const { ref, size } = useSize();
  return html`<div class="monitor" ref=${ref}>
    <div>${filmed && html`<${Picture} source="live" style=${{}} />`}</div>
    <iframe title=${say("Preview", "Aperçu")} src="/overlay" style=${{ transform: `scale(${size[0] / WIDTH_PX})` }} />
    ${children}
  </div>`;
}

/** The line under the pen, in the overlay's pixels. The server finds it on the table. @param {{colour: string, arrow: boolean}} props */
function Pad({ colour, arrow }) {
  const [, redraw] = useCounter();
  const pen = useRef({ points: /** @type {Point[]} */ ([]), down: false }).current;

  /** @param {PointerEvent} event */
  const trace = (event) => {
    if (!pen.down || !event.isPrimary) return;
    const toOverlay = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toOverlay);
    if (pen.points.length && distance([x, y], pen.points[pen.points.length - 1]) < SHORTEST_STEP_PX) return;
    if (pen.points.length === MOST_POINTS) pen.points = pen.points.filter((_, index) => index % 2 === 0);
    pen.points = [...pen.points, [x, y]];
    redraw();
  };
  /** @param {PointerEvent} event */
  const press = (event) => {
    if (event.button || !event.isPrimary) return;
    /** @type {SVGSVGElement} */ (event.currentTarget).setPointerCapture(event.pointerId);
    Object.assign(pen, { points: [], down: true });
    trace(event);
  };
  /** @param {PointerEvent} event */
  const lift = async (event) => {
    if (!pen.down || !event.isPrimary) return;
    pen.down = false;
    const { points } = pen;
    if (event.type === "pointerup" && points.length > 1) {
      await send("POST broadcast/drawing/preview", { points, colour, arrow });
    }
    if (pen.points === points) pen.points = [];
    redraw();
  };
  return html`<svg
    class="pad"
    viewBox="0 0 ${WIDTH_PX} ${HEIGHT_PX}"
    onPointerDown=${press}
    onPointerMove=${trace}
    onPointerUp=${lift}
    onPointerCancel=${lift}
  >
    <polyline points=${pen.points.join(" ")} stroke=${colour} />
  </svg>`;
}
