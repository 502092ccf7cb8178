/** Choosing the rule set and mission, and how objectives score. */
import { act, send, useReply } from "../lib/api.js";
import { html } from "../lib/html.js";
import { said, say, tableSize } from "../lib/words.js";
import { Board } from "../table/board.js";
import { Button, Card, FileButton, Fold, hint, warning } from "../ui/controls.js";
import { fieldsOf, NumberField, Select } from "../ui/fields.js";
import { goTo, Step } from "./frame.js";
import { AutoScore, MissionCards } from "./missions.js";

/** @import { Game, ScreenProps, Snapshot } from "../lib/types.js" */

const TERRAIN_RULES = ["tactical-warfare", "crusade"];

/** Give the table the mission's zones and objectives, if it has no zones yet. @param {Snapshot} live */
export const layOutOnce = async ({ state }) => state.sides.some(({ zone }) => zone) || send("POST game/mission-layout");

/** @param {ScreenProps} props */
export function RulesStep({ live }) {
  const { state, game } = live;
  const books = useReply("GET rules", {}).value ?? [];
  const [name, lender = ""] = game.rules.name.split("+");
  const book = books.find((each) => each.name === name);
  const mission = game.rules.mission.name;
  const choose = (/** @type {string} */ rules, /** @type {string | null} */ chosen, keep = true) =>
    send("PUT game/rules", { rules, mission: chosen, keep_scoring: keep });
  const summary = said(game.rules.mission.summary);
  const ownScoring = say("Scored your own way, as set below.", "Décompte personnalisé, réglé ci-dessous.");
  const lenders = [
    ["", say("Its own", "Les siennes")],
    ...books.filter((each) => TERRAIN_RULES.includes(each.name)).map((each) => [each.name, said(each.title)]),
  ];
  const { width, depth } = state.table;
  const usual = game.rules.table.sizes;
  const isUsual = usual.some(([w, d]) => w === width && d === depth);
  const stage = html`<${Board} moment=${live} zones control=${live.control?.control} />`;
  const onward = html`<${Button} kind="primary" onClick=${async () => (await layOutOnce(live)) && goTo("armies")}
    >${say("Continue", "Continuer")}<//
  >`;
  const step = { live, name: "rules", stage };
  if (game.stage !== "setup") {
    return html`<${Step}
      ...${step}
      intro=${say("The rules are fixed once the game has started. For other rules, start a new game from the menu.", "Les règles sont figées une fois la partie commencée. Pour en changer, lancez une nouvelle partie depuis le menu.")}
    >
      <${Card} title="${said(game.rules.title)} · ${said(game.rules.mission.title)}"
        >${hint(said(game.rules.mission.summary))}<//
      >
    <//>`;
  }
  const options = [
    ...(book ? [] : [[name, said(game.rules.title)]]),
    ...books.map((each) => [each.name, said(each.title)]),
  ];
  return html`<${Step}
    ...${step}
    intro=${say("The mission lays out the zones, and the objectives unless you have placed your own.", "La mission place les zones, et les objectifs si vous n'avez pas posé les vôtres.")}
    onward=${onward}
  >
    <${Card}>
      <${Select}
        title=${say("Rule set", "Règles")}
        options=${options}
        value=${name}
        onChange=${(rules) => choose(rules, null)}
      />
      ${hint(said(game.rules.summary))}
      ${(book?.missions ?? [game.rules.mission]).map(
        (each) =>
          html`<button
            class="choice"
            aria-pressed=${each.name === mission}
            onClick=${() => book && choose(game.rules.name, each.name)}
          >
            ${said(each.title)}<small>${each.name === mission ? summary || ownScoring : said(each.summary)}</small>
          </button>`,
      )}
      ${!isUsual && warning(say("These rules are usually played on {usual}. This table is {size}.", "Ces règles se jouent d'habitude sur {usual}. Cette table fait {size}.", { usual: tableSize(usual[0][0], usual[0][1]), size: tableSize(width, depth) }))}
    <//>
    <${MissionCards} live=${live} />
    ${Object.keys(game.rules.mission.scoring).length > 0 && html`<${Scoring} game=${game} onReset=${book && !summary && (() => choose(game.rules.name, mission, false))} />`}
    <${Fold} title=${say("More options", "Plus d'options")}>
      <${AutoScore} game=${game} />
      ${book && html`<${Select} title=${say("Terrain rules", "Règles de décor")} options=${lenders} value=${lender} onChange=${(from) => choose(from ? `${name}+${from}` : name, mission)} />`}
      <${Button} onClick=${() => send("POST game/mission-layout", null, { replace: true })}
        >${say("Use the mission's zones and objectives", "Prendre les zones et objectifs de la mission")}<//
      >
      <${FileButton} onFile=${(file) => send("PUT game/rules/file", file)}
        >${say("A club's own rules (TOML)", "Règles d'un club (TOML)")}<//
      >
    <//>
  <//>`;
}

/** A mission of the players' own: points for each objective held at a chosen moment. @param {{game: Game, onReset?: Function}} props */
function Scoring({ game, onReset }) {
  const { rules } = game;
  // The mission's summary quotes its own numbers.
  const withRules = ({ scoring = rules.mission.scoring, turns = rules.turns }) =>
    act("settings", {
      rules: { ...rules, turns, mission: { ...rules.mission, summary: { en: "", fr: "" }, scoring } },
    });
  const moments = [
    ...Object.entries(rules.turns.phases).map(([phase, title]) => [phase, said(title)]),
    ["turn", say("Each turn", "Chaque tour")],
    ["round", say("Each round", "Chaque round")],
    ["game", say("The game", "La partie")],
  ];
  const turnsField = fieldsOf(rules.turns, (changes) => withRules({ turns: { ...rules.turns, ...changes } }));
  const forms = Object.entries(rules.mission.scoring).map(([name, scoring]) => {
    const field = fieldsOf(scoring, (/** @type {object} */ changes) =>
      withRules({ scoring: { ...rules.mission.scoring, [name]: { ...scoring, ...changes } } }),
    );
    return html`<div class="form">
      ${field(Select, "at", say("Scored at the end of", "Marqués à la fin de"), { options: moments })}
      ${field(NumberField, "each", say("Points an objective", "Points par objectif"))}
      ${field(NumberField, "round_cap", say("Most in a round", "Maximum par round"))}
      ${field(NumberField, "game_cap", say("Most in the game", "Maximum par partie"))}
      ${field(NumberField, "from_round", say("From round", "À partir du round"))}
      ${turnsField(NumberField, "rounds", say("Rounds", "Rounds"))}
    </div>`;
  });
  return html`<${Fold} title=${say("Change the scoring", "Modifier le décompte")}
    >${forms}${onReset && html`<${Button} onClick=${onReset}>${say("Back to the mission's scoring", "Revenir au décompte de la mission")}<//>`}<//
  >`;
}
