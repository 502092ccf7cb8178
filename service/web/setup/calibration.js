/** Accepting or tapping the table's corners, seeing the inch grid, and checking it against a tape. */
import { useEffect, useRef, useState } from "preact/hooks";
import { call, send, useReply } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { useCounter } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { length, number, said, say, tableSize } from "../lib/words.js";
import { Grid } from "../table/layers.js";
import { distance, nearest } from "../table/shapes.js";
import { cameraProjection } from "../table/view.js";
import { Button, Card, Download, Fold, hint, warning } from "../ui/controls.js";
import { LengthField } from "../ui/fields.js";
import { CameraStage } from "./camera.js";
import { Step } from "./frame.js";
import { useOutline } from "./outline.js";
import { SizeDoubtCard, TableSize } from "./table-size.js";

/** @import { Calibrated, Measures } from "../lib/openapi.js" */
/** @import { Accuracy, Optics, Point, ScreenProps, Snapshot, State } from "../lib/types.js" */

const GRAB_PX = 22;
const rounded = (/** @type {Point} */ at) => /** @type {Point} */ (at.map((px) => Math.round(px * 100) / 100));

/**
 * The picture with the grid, and points that are placed under the loupe and can be dragged.
 * @param {{camera: unknown, optics?: Optics | null, points: Point[], joined: number, onChange: (points: Point[]) => void}} props
 */
function Clicking({ camera, optics, points, joined, onChange }) {
  const grab = (/** @type {Point} */ at, /** @type {number} */ px) => {
    const held = nearest(points, (point) => distance(point, at), GRAB_PX * px);
    if (!held) return null;
    const move = (/** @type {Point} */ to) => onChange(points.map((point) => (point === held ? rounded(to) : point)));
    return { move, drop: move, cancel: () => onChange(points) };
  };
  const draw = (/** @type {number} */ px) =>
    html`<g class="table-drawing camera">
      ${optics && html`<${Grid} view=${{ ...cameraProjection(optics), px }} table=${{ width: optics.table_in[0], depth: optics.table_in[1] }} stepIn=${1} />`}
      ${joined > 1 && points.length > 1 && html`<g class="shape line"><path d="M${points.slice(0, joined).join("L")}" /></g>`}
      ${points.map(
        ([u, v], index) =>
          html`<g transform="translate(${u} ${v}) scale(${px})">
            <circle class="handle ${index > 3 ? "small" : ""}" r=${index > 3 ? 6 : 11} /><circle r="1.3" fill="#fff" />
            ${index < 4 && html`<text class="label" x=${index % 3 ? -20 : 20} y=${index > 1 ? -20 : 20}>${index + 1}</text>`}
          </g>`,
      )}
    </g>`;
  return html`<${CameraStage}
    camera=${camera}
    loupe
    draw=${draw}
    onGrab=${grab}
    onTap=${(at) => onChange([...points, rounded(at)])}
  />`;
}

/** @param {string} value @param {string} note @param {string} [name] */
const figure = (value, note, name) =>
  html`<div class="figure" data-figure=${name}><b>${value}</b><small>${note}</small></div>`;

/** @param {{accuracy: Accuracy}} props */
const AccuracyCard = ({ accuracy }) =>
  html`<${Card} title=${say("Expected error", "Erreur attendue")}>
    <div class="figures">
      ${figure(length(accuracy.expected_error_in), say("on the table", "sur la table"), "error")}
      ${figure(length(accuracy.expected_error_3in_up), say("on a floor {height} up", "à un étage de {height}", { height: length(3, 1) }))}
    </div>
    ${hint(say("{n} pixels to the inch. The grid should follow the table's edges.", "{n} pixels par pouce. La grille doit suivre les bords de la table.", { n: number(accuracy.px_per_inch, 0) }))}
    ${accuracy.warning_texts.map((text) => warning(said(text)))}
  <//>`;

/**
 * @typedef {object} Draft
 * @property {State["table"]} [table] until it is chosen, nothing is saved: a 30 × 22 board has the shape of 60 × 44
 * @property {number | null} [heightIn]
 * @property {Point[] | null} [placed] the proposal stands until the player places or moves a point
 * @property {Point[] | null} [saved] the points that were last saved
 * @property {boolean} [again]
 */

/** @param {ScreenProps} props */
export function CalibrationStep({ live, about }) {
  const { name, size_px, optics, tracking } = live.camera;
  const [whole, keep] = useDraft("calibration", /** @type {Draft & {source?: string}} */ ({}));
  // Points belong to one picture. The measures hold for another.
  const source = `${name} ${size_px}`;
  const draft = whole.source === source ? whole : { table: whole.table, heightIn: whole.heightIn };
  const change = (/** @type {Draft} */ changes) => keep({ ...draft, ...changes, source });
  if (optics && tracking !== "lost" && !draft.again) {
    return html`<${Checking}
      live=${live}
      optics=${optics}
      onAgain=${() => change({ again: true, table: live.state.table })}
      onResize=${(table) => change({ again: true, table, placed: draft.saved })}
    />`;
  }
  return html`<${Fitting} live=${live} about=${about} draft=${draft} onChange=${change} />`;
}

/** @param {ScreenProps & {draft: Draft, onChange: (changes: Draft) => void}} props */
function Fitting({ live, about, draft, onChange }) {
  const { table = live.state.table, heightIn = null, placed = null } = draft;
  const unsaid = !draft.table && live.camera.tracking !== "lost";
  const setPoints = (/** @type {Point[] | null} */ points) => onChange({ placed: points });
  const [round, lookAgain] = useCounter();
  const [preview, setPreview] = useState(/** @type {Partial<Calibrated> & {error?: string}} */ ({}));
  const fitting = useRef(/** @type {Promise<unknown>} */ (Promise.resolve()));
  /** @type {Measures} */
  const measures = { table_in: [table.width, table.depth], camera_height_in: heightIn };
  const outline = useOutline(live.camera, measures, !placed && !unsaid, round);
  const points = placed ?? outline.points;
  const clicks = { ...measures, corners_px: points.slice(0, 4), edge_points_px: points.slice(4) };
  useEffect(() => {
    if (points.length < 4) return setPreview({});
    let wanted = true;
    const fit = () =>
      call("POST calibration/preview", clicks)
        .catch((error) => ({ error: error.message }))
        .then((reply) => wanted && setPreview(reply));
    // One fit at a time, of the latest points, however fast they are tapped.
    const timer = setTimeout(() => (fitting.current = fitting.current.then(() => wanted && fit())), 150);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(clicks)]);

  const save = async (/** @type {Promise<unknown>} */ saving) =>
    (await saving) && onChange({ again: false, placed: null, saved: placed });
  const asks = [
    say("Tap the table's top left corner.", "Touchez le coin de la table en haut à gauche."),
    say(
      "Now the next corner clockwise, at the other end of the width.",
      "Puis le coin suivant dans le sens horaire, à l'autre bout de la largeur.",
    ),
    say("Now the third corner.", "Puis le troisième coin."),
    say("Now the last corner.", "Puis le dernier coin."),
  ];
  const aim =
    unsaid && !points.length
      ? say(
          "Choose the table's size, and Tapeless looks for the mat.",
          "Choisissez la taille de la table, et Tapeless cherche le tapis.",
        )
      : outline.searching
        ? say("Looking for the mat…", "Recherche du tapis…")
        : !placed && points.length
          ? say(
              "Here is the mat. Drag any point that is off its edge, and save.",
              "Voici le tapis. Faites glisser tout point qui n'est pas sur son bord, puis enregistrez.",
            )
          : (asks[points.length] ??
            say(
              "For a better fit, tap two or three points along each edge. Drag any point to adjust it.",
              "Pour plus de précision, touchez deux ou trois points sur chaque bord. Faites glisser un point pour l'ajuster.",
            ));
  const findAgain = () => {
    setPoints(null);
    lookAgain();
  };
  const stage = html`<${Clicking}
    camera=${live.camera}
    optics=${preview.optics}
    points=${points}
    joined=${preview.optics ? 0 : 4}
    onChange=${setPoints}
  />`;
  const onward =
    points.length > 0 &&
    html`<${Button}
      kind="primary"
      disabled=${!preview.optics || unsaid}
      onClick=${() => save(send("PUT calibration", clicks))}
    >
      ${unsaid ? say("Choose the size", "Choisissez la taille") : say("Save calibration", "Enregistrer")}
    <//>`;
  return html`<${Step}
    live=${live}
    name="calibration"
    intro=${say("Show Tapeless where the table is. It remembers this for the camera.", "Montrez à Tapeless où est la table. Il s'en souviendra pour cette caméra.")}
    stage=${stage}
    onward=${onward}
  >
    ${!live.camera.size_px && warning(say("Choose a camera or a photo first.", "Choisissez d'abord une caméra ou une photo."))}
    <${Card} kind=${unsaid ? "prompt" : ""}>
      <${TableSize} about=${about} value=${table} unsaid=${unsaid} onChange=${(table) => onChange({ table })} />
    <//>
    <${Card}>
      <p class="aim" hidden=${Boolean(preview.error)}>${aim}</p>
      ${outline.refusal && hint(outline.refusal)}
      ${!points.length && !outline.searching && !unsaid && live.camera.size_px && html`<${Button} onClick=${findAgain}>${say("Find the mat", "Chercher le tapis")}<//>`}
      ${points.length >= 4 && !preview.error && !preview.optics && hint(say("Measuring…", "Mesure en cours…"))}
      ${preview.error && warning(preview.error)}
      ${
        points.length > 0 &&
        html`<div class="row">
          <${Button} icon="undo" onClick=${() => setPoints(points.slice(0, -1))}
            >${say("Last point", "Dernier point")}<//
          >
          <${Button} onClick=${() => setPoints([])}>${say("Start again", "Recommencer")}<//>
        </div>`
      }
    <//>
    <${Card}>
      <${LengthField}
        title=${say("Height of the lens above the table", "Hauteur de l'objectif au-dessus de la table")}
        placeholder=${outline.needsHeight ? say("Measure it if you can", "Mesurez-la si possible") : say("Not needed for this photo", "Inutile pour cette photo")}
        value=${heightIn}
        onChange=${(heightIn) => onChange({ heightIn })}
      />
    <//>
    ${preview.accuracy && html`<${AccuracyCard} accuracy=${preview.accuracy} />`}
    <${Fold} title=${say("Use printed markers instead", "Utiliser plutôt des repères imprimés")}>
      ${hint(say("Print the sheets at 100% and lay them as they say. Give the table's size above.", "Imprimez les feuilles à 100 % et posez-les comme indiqué. Donnez la taille de la table ci-dessus."))}
      <div class="row">
        <${Download} href="/api/calibration/markers.pdf?paper=a4">A4<//>
        <${Download} href="/api/calibration/markers.pdf?paper=letter">Letter<//>
      </div>
      <${Button} disabled=${unsaid} onClick=${() => save(send("POST calibration/markers", measures))}
        >${say("Find the markers", "Chercher les repères")}<//
      >
    <//>
    ${draft.again && live.camera.optics && html`<${Button} onClick=${() => onChange({ again: false })}>${say("Keep the saved calibration", "Garder l'étalonnage enregistré")}<//>`}
  <//>`;
}

/** @param {{live: Snapshot, optics: Optics, onAgain: () => void, onResize: (table?: State["table"]) => void}} props */
function Checking({ live, optics, onAgain, onResize }) {
  const { value: calibrated } = useReply("GET calibration", {}, JSON.stringify(optics));
  const [ends, setEnds] = useState(/** @type {Point[]} */ ([]));
  const [knownIn, setKnownIn] = useState(12);
  const query = ends.length === 2 && { a: String(ends[0]), b: String(ends[1]), known_in: knownIn };
  const { value: check, error } = useReply("GET calibration/tape", query);
  const stage = html`<${Clicking}
    camera=${live.camera}
    optics=${optics}
    points=${ends}
    joined=${2}
    onChange=${(points) => setEnds(points.length > 2 ? points.slice(2) : points)}
  />`;
  const intro = say("Calibrated for a table of {size}.", "Étalonné pour une table de {size}.", {
    size: tableSize(optics.table_in[0], optics.table_in[1]),
  });
  return html`<${Step} live=${live} name="calibration" intro=${intro} stage=${stage}>
    <${SizeDoubtCard} live=${live} onResize=${onResize} />
    ${
      live.camera.doubted &&
      html`<${Card}
        kind="prompt"
        title=${say("Does the grid still follow the table's edges?", "La grille suit-elle toujours les bords de la table ?")}
      >
        <div class="row">
          <${Button} onClick=${() => send("POST calibration/confirm")}>${say("Yes", "Oui")}<//>
          <${Button} onClick=${onAgain}>${say("No", "Non")}<//>
        </div>
      <//>`
    }
    ${calibrated && html`<${AccuracyCard} accuracy=${calibrated.accuracy} />`}
    <${Card} title=${say("Tape check", "Vérification au mètre")}>
      ${hint(say("Lay a tape on the table and tap the two ends of a known length.", "Posez un mètre sur la table et touchez les deux bouts d'une longueur connue."))}
      <${LengthField}
        title=${say("Known length", "Longueur connue")}
        value=${knownIn}
        onChange=${(inches) => setKnownIn(inches ?? knownIn)}
      />
      ${error && warning(error)}
      ${
        check &&
        html`<div class="figures">
            ${figure(length(check.measured_in), say("measured", "mesuré"))}
            ${figure((check.difference_in >= 0.005 ? "+" : "") + length(check.difference_in), say("difference", "écart"), "difference")}
          </div>
          ${
            check.agrees
              ? html`<p class="aim">
                  ${say("They agree, within {margin}.", "Les mesures concordent, à {margin} près.", { margin: length(check.margin_in) })}
                </p>`
              : warning(
                  say(
                    "That is more than the expected {margin}. Check the table's size and the corners.",
                    "C'est plus que les {margin} attendus. Vérifiez la taille de la table et les coins.",
                    { margin: length(check.margin_in) },
                  ),
                )
          }`
      }
    <//>
    <${Button} onClick=${onAgain}>${say("Calibrate again", "Étalonner à nouveau")}<//>
  <//>`;
}
