/** The players, their lists, and which model on the table belongs to which unit. */
import { useState } from "preact/hooks";
import { edit, send, useReply } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { html } from "../lib/html.js";
import { byId, toggled, withChange } from "../lib/lists.js";
import { baseName, label, sideName } from "../lib/names.js";
import { number, say } from "../lib/words.js";
import { bringOn } from "../play/handling.js";
import { Footprint } from "../play/model-card.js";
import { Board } from "../table/board.js";
import { contains, onTable } from "../table/shapes.js";
import { ringPath } from "../table/view.js";
import { Button, Card, IconButton, SidePicker } from "../ui/controls.js";
import { Credit } from "../ui/credit.js";
import { fieldsOf, NumberField, TextField } from "../ui/fields.js";
import { ArmyListDialog } from "./army-list.js";
import { Step } from "./frame.js";
import { SavedArmies } from "./saved.js";
import { SquadCards, useSquads } from "./squads.js";
import { UnitDialog } from "./units.js";

/** @import { Side } from "../lib/openapi.js" */
/** @import { BodyOf } from "../lib/routes.js" */
/** @import { Miniature, Point, ScreenProps, Unit } from "../lib/types.js" */
/** @import { Touch } from "../table/board.js" */

/** @param {ScreenProps} props */
export function ArmiesStep({ live, about }) {
  const { state, game } = live;
  const [sideId, setSide] = useDraft("side", state.sides[0]?.id);
  const [chosen, choose] = useDraft("chosen", /** @type {string[]} */ ([]));
  const [lasso, setLasso] = useState(/** @type {Point[]} */ ([]));
  const [placing, setPlacing] = useState(/** @type {Miniature[]} */ ([]));
  const [dialog, setDialog] = useDraft("armies dialog", "");

  const opened = state.units.find(({ id }) => `unit ${id}` === dialog);
  const standing = state.models.filter(onTable);
  const selected = standing.filter(({ id }) => chosen.includes(id)).map(({ id }) => id);
  const squads = useSquads(live, sideId);
  const proposing = !selected.length && !placing.length;
  const credit = useReply("GET game/credit", {}, live.event).value;
  const select = (/** @type {import("./squads.js").Squad} */ squad) => {
    setSide(squad.side ?? sideId);
    choose(squad.models);
  };

  /** @param {Touch} touch */
  const tap = ({ model, at }) => {
    if (placing.length) bringOn(live, placing, at);
    else choose(model ? toggled(chosen, model.id) : []);
    setPlacing([]);
  };
  /** @param {Touch} touch */
  const grab = ({ at }) => {
    const loop = [at];
    return {
      move: (touch) => loop.push(touch.at) && setLasso([...loop]),
      cancel: () => setLasso([]),
      drop: () => {
        choose(standing.filter(({ x, y }) => contains(loop, [x, y])).map(({ id }) => id));
        setLasso([]);
      },
    };
  };
  const assign = async (/** @type {Partial<BodyOf<"POST game/units">>} */ unit) =>
    (await send("POST game/units", { models: selected, ...unit })) && choose([]);
  const newUnit = () => assign({ side: sideId, name: say("Unit {n}", "Unité {n}", { n: state.units.length + 1 }) });
  const release = async (/** @type {Partial<BodyOf<"POST game/units/release">>} */ fate) =>
    (await send("POST game/units/release", { models: selected, ...fate })) && choose([]);
  const field = fieldsOf(byId(state.sides, sideId), (/** @type {Partial<Side>} */ changes) =>
    edit({ sides: withChange(state.sides, sideId, changes) }),
  );

  const row = (/** @type {Unit} */ unit) => {
    const members = state.models.filter((model) => model.unit === unit.id);
    const [present, waiting] = [members.filter(onTable), members.filter((model) => model.status === "reserve")];
    const bases = [
      ...new Set(present.map((m) => (m.base_mm ? baseName(m.base_mm, m.base_shape) : say("Hull", "Coque")))),
    ];
    const facts = [
      say("{n} of {total} on the table", "{n} sur {total} sur la table", { n: present.length, total: members.length }),
      unit.points && say("{n} pts", "{n} pts", { n: number(unit.points, 0) }),
      ...bases,
    ];
    return html`<li data-unit=${unit.name}>
      <span>${label(unit)}<small>${facts.filter(Boolean).join(" · ")}</small></span>
      ${
        selected.length > 0
          ? html`<${Button} kind="chip primary" onClick=${() => assign({ unit: unit.id })}
              >${say("Assign", "Affecter")}<//
            >`
          : waiting.length > 0 &&
            html`<${Button}
              kind="chip"
              aria-pressed=${placing[0]?.unit === unit.id}
              onClick=${() => setPlacing(waiting)}
              >${say("Place", "Placer")}<//
            >`
      }
      <${IconButton} icon="pencil" title=${say("Edit", "Modifier")} onClick=${() => setDialog(`unit ${unit.id}`)} />
    </li>`;
  };
  const units = state.units.filter((unit) => unit.side === sideId);
  const mayDeploy =
    !live.camera.optics &&
    game.stage === "setup" &&
    state.models.some((m) => m.side === sideId && m.status === "reserve");
  const stage = html`<${Board}
    moment=${live}
    zones
    presence=${live.presence}
    kinds=${proposing ? squads.kinds : Object.fromEntries(selected.map((id) => [id, "picked"]))}
    onTap=${tap}
    onGrab=${grab}
    over=${(view) => html`<g class="shape polygon route"><path d=${ringPath(view, lasso)} /></g>${proposing && squads.draw(view)}`}
  />`;
  const intro = live.camera.optics
    ? say(
        "Add each list, then deploy. Tapeless proposes which models are which unit.",
        "Ajoutez chaque liste, puis déployez. Tapeless propose l'unité de chaque figurine.",
      )
    : say(
        "Add each list, then place its units on the table.",
        "Ajoutez chaque liste, puis placez ses unités sur la table.",
      );
  return html`<${Step} live=${live} name="armies" subject=${selected.length > 0} intro=${intro} stage=${stage}>
    <${SidePicker} state=${state} value=${sideId} onChange=${setSide} />
    ${proposing && html`<${SquadCards} state=${state} squads=${squads} onSelect=${select} />`}
    ${placing.length > 0 && html`<${Card} kind="prompt" title=${say("Tap the table to place", "Touchez la table pour placer")} />`}
    ${
      selected.length > 0 &&
      html`<${Card} kind="prompt" title=${say("Selected: {n}", "Sélection : {n}", { n: selected.length })}>
        <div class="row">
          <${Button} onClick=${newUnit}>${say("Make a new unit", "Créer une unité")}<//>
          <${Button} onClick=${() => release({ side: sideId })}>
            ${say("Give to {side}", "Donner à {side}", { side: sideName(state, sideId) })}
          <//>
          <${IconButton}
            kind="danger"
            icon="trash"
            title=${say("Delete: not a model", "Supprimer : pas une figurine")}
            onClick=${() => release({ delete: true })}
          />
        </div>
        ${selected.length === 1 && html`<${Footprint} live=${live} model=${byId(standing, selected[0])} />`}
      <//>`
    }
    <${Card} key=${sideId}>
      <div class="form" hidden=${selected.length > 0}>
        ${field(TextField, "name", say("Player", "Joueur"))}${field(TextField, "faction", say("Faction", "Faction"))}
        ${game.rules.formations && field(NumberField, "players", say("Players in the team", "Joueurs dans l'équipe"))}
      </div>
      ${mayDeploy && html`<${Button} kind="primary" onClick=${() => send("POST game/deployment", { side: sideId })}>${say("Put them all in their zone", "Tout poser dans sa zone")}<//>`}
      ${
        units.length > 0 &&
        html`<ul class="list">
          ${units.map(row)}
        </ul>`
      }
      <div class="row">
        <${Button} kind=${units.length ? "" : "primary"} icon="upload" onClick=${() => setDialog("list")}
          >${say("Add a list", "Ajouter une liste")}<//
        >
        <${Button} icon="pencil" onClick=${() => setDialog("hand")}>${say("Type units", "Saisir des unités")}<//>
      </div>
    <//>
    <${Credit} credit=${credit} />
    <${SavedArmies} live=${live} side=${sideId} />
    ${["list", "hand"].includes(dialog) && html`<${ArmyListDialog} live=${live} about=${about} side=${sideId} byHand=${dialog === "hand"} onClose=${() => setDialog("")} />`}
    ${opened && html`<${UnitDialog} state=${state} about=${about} rules=${game.rules} unit=${opened} onClose=${() => setDialog("")} />`}
  <//>`;
}
