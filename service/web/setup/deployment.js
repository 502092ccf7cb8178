/** The legality check, and starting the game. */
import { useState } from "preact/hooks";
import { act, edit, useReply } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { idsOf } from "../lib/lists.js";
import { said, say } from "../lib/words.js";
import { bringOn, useDragging } from "../play/handling.js";
import { OffTable } from "../play/other-cards.js";
import { Board } from "../table/board.js";
import { Shapes } from "../table/layers.js";
import { onTable } from "../table/shapes.js";
import { Button, Card, hint, SidePicker, warning } from "../ui/controls.js";
import { Step } from "./frame.js";
import { layOutOnce } from "./rules.js";

/** @import { Side } from "../lib/openapi.js" */
/** @import { Miniature, ScreenProps, State } from "../lib/types.js" */

/** @param {ScreenProps} props */
export function DeploymentStep({ live }) {
  const { state, game } = live;
  const { value: checks, error } = useReply("GET ask/checks", {}, live.event);
  const [placing, setPlacing] = useState(/** @type {Miniature[]} */ ([]));
  const [chosenFirst, setFirst] = useDraft("first", "");
  const dragging = useDragging(live);
  const defender = state.sides.find(({ role }) => role === "defender")?.id;
  const first = chosenFirst || (game.rules.mission.defender_first && defender) || state.sides[0]?.id;
  const problems = checks?.problems ?? [];
  const unlaid = game.stage === "setup" && !state.sides.some(({ zone }) => zone);
  const sideless = state.models.filter((model) => onTable(model) && !model.side);
  const waiting = state.models.some((model) => model.unit && model.status === "reserve");
  const loose = waiting ? state.models.filter((model) => onTable(model) && !model.unit) : [];

  const start = async () => {
    if (game.stage !== "setup" || ((await layOutOnce(live)) && (await act("begin", { first }))))
      location.hash = "table";
  };
  const place = ({ at }) => {
    if (placing.length) bringOn(live, placing, at);
    setPlacing([]);
  };
  const stage = html`<${Board}
    moment=${live}
    zones
    control=${live.control?.control}
    presence=${live.presence}
    kinds=${Object.fromEntries([...problems.flatMap(({ ids }) => ids), ...idsOf(sideless)].map((id) => [id, "doubtful"]))}
    onTap=${place}
    onGrab=${dragging.grab}
    over=${(view) => html`<${Shapes} view=${view} shapes=${checks?.shapes ?? []} />${dragging.draw(view)}`}
  >
    ${dragging.unitSwitch}
  <//>`;
  const words =
    game.stage !== "setup"
      ? say("Back to the game", "Retour à la partie")
      : problems.length
        ? say("Start anyway", "Commencer quand même")
        : say("Start the game", "Commencer la partie");
  const onward = html`<${Button} kind="primary" onClick=${start}>${words}<//>`;
  return html`<${Step}
    live=${live}
    name="deployment"
    intro=${say("Deploy both armies. The check below follows the table.", "Déployez les deux armées. La vérification ci-dessous suit la table.")}
    stage=${stage}
    onward=${onward}
  >
    ${placing.length > 0 && html`<${Card} kind="prompt" title=${say("Tap the table to place", "Touchez la table pour placer")} />`}
    ${
      game.stage === "setup" &&
      html`<${Card} title=${say("Who goes first?", "Qui commence ?")}>
        <${SidePicker} state=${state} value=${first} onChange=${setFirst} />
        <${SwapZones} state=${state} />
      <//>`
    }
    <${Card} title=${say("Legality check", "Vérification")} data-checks=${checks?.verdict}>
      ${
        unlaid &&
        html`${hint(say("The mission's zones and objectives are not on the table yet.", "Les zones et objectifs de la mission ne sont pas encore sur la table."))}
          <${Button} onClick=${() => layOutOnce(live)}>${say("Lay out the mission", "Placer la mission")}<//>`
      }
      ${error && warning(error)}
      ${sideless.length > 0 && warning(say("Models with no side hold nothing: {n}. Give them one in the Armies step.", "Les figurines sans camp ne tiennent rien : {n}. Donnez-leur un camp à l'étape Armées.", { n: sideless.length }))}
      ${loose.length > 0 && warning(html`${say("Models that are in no unit, and so have no profile: {n}.", "Figurines sans unité, et donc sans profil : {n}.", { n: loose.length })}${" "}<a href="#setup/armies">${say("Assign them", "Les affecter")}</a>`)}
      ${problems.map(({ reason }) => warning(said(reason)))}
      ${checks && !problems.length && html`<p class="aim">${`✓ ${said(checks.reason)}`}</p>`}
    <//>
    <${OffTable} state=${state} onBring=${setPlacing} />
  <//>`;
}

/** @param {{state: State}} props */
export function SwapZones({ state }) {
  const [a, b, ...others] = state.sides;
  const ground = (/** @type {Side} */ { zone = null, more_zones, territory = null, role = null }) => ({
    zone,
    more_zones,
    territory,
    role,
  });
  const swap = () => edit({ sides: [{ ...a, ...ground(b) }, { ...b, ...ground(a) }, ...others] });
  return (
    b?.zone &&
    html`<${Button} icon="swap" onClick=${swap}
      >${a.role ? say("Swap attacker and defender", "Inverser attaquant et défenseur") : say("Swap zones", "Échanger les zones")}<//
    >`
  );
}
