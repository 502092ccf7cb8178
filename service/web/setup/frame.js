/** What every step of the set-up has: the row of steps, a heading, and the way on. Any step can be skipped. */
import { send } from "../lib/api.js";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { Button, Cards, IconButton, pageHeading } from "../ui/controls.js";
import { Icon } from "../ui/icons.js";
import { UndoButton } from "../ui/undo.js";

/** @import { Snapshot } from "../lib/types.js" */

/** What is done is read from the game, so the set-up resumes on any device. @param {Snapshot} live */
export const steps = ({ camera, state, game }) => [
  { name: "camera", title: say("Camera", "Caméra"), done: Boolean(camera.kind) },
  { name: "calibration", title: say("Calibration", "Étalonnage"), done: Boolean(camera.optics), skipped: !camera.kind },
  {
    name: "mat",
    title: say("Empty mat", "Tapis vide"),
    done: camera.pictures.includes("empty"),
    skipped: !camera.optics || camera.kind === "photo",
  },
  { name: "terrain", title: say("Terrain and objectives", "Décors et objectifs"), done: state.terrain.length > 0 },
  { name: "rules", title: say("Rules and mission", "Règles et mission"), done: state.sides.some((side) => side.zone) },
  {
    name: "armies",
    title: say("Armies", "Armées"),
    done: state.units.length > 0 || state.models.some((model) => model.name),
  },
  { name: "deployment", title: say("Deployment", "Déploiement"), done: game.stage !== "setup" },
];

/**
 * @param {{live: Snapshot, name: string, intro: string, stage: unknown, onward?: unknown, subject?: unknown,
 *   children?: unknown}} props `onward` replaces the Continue button; `subject` is as for `Cards`
 */
export function Step({ live, name, intro, stage, onward, subject, children }) {
  const all = steps(live);
  const index = all.findIndex((step) => step.name === name);
  const next = all.slice(index + 1).find((step) => !step.skipped);
  const playing = live.camera.kind === "video" && !live.camera.playback_paused;
  return html`<main class="screen">
    ${stage}
    <aside class="panel">
      <nav class="steps" aria-label=${say("Steps", "Étapes")}>
        ${all.map(
          (step, at) =>
            html`<a
              href="#setup/${step.name}"
              class=${step.done ? "done" : ""}
              title=${step.title}
              aria-label=${step.title}
              aria-current=${at === index && "step"}
            >
              <b>${step.done && at !== index ? html`<${Icon} name="check" />` : at + 1}</b>
            </a>`,
        )}
      </nav>
      <${Cards} subject=${subject}>${pageHeading(all[index].title, intro)}${children}<//>
      <footer class="turn-bar">
        <a class="button quiet" href="#table">${say("Just measure", "Juste mesurer")}</a>
        <${UndoButton} bare kind="square" game=${live.game} setup=${live.setup_undo} />
        ${playing && html`<${IconButton} kind="" icon="pause" title=${say("Pause the video", "Mettre la vidéo en pause")} onClick=${() => send("PUT camera/playback", { paused: true })} />`}
        ${
          onward ||
          html`<${Button} kind=${all[index].done ? "primary" : "onward"} onClick=${() => goTo(next?.name)}>
            ${all[index].done ? say("Continue", "Continuer") : say("Skip", "Passer")}
          <//>`
        }
      </footer>
    </aside>
  </main>`;
}

export const goTo = (/** @type {string | undefined} */ name) => void (location.hash = `setup/${name}`);

export const Blank = ({ title, children }) =>
  html`<section class="stage blank">
    <${Icon} name="camera" />
    <h1>${title}</h1>
    <p>${children}</p>
  </section>`;
