/** What the players are doing in this phase, as the rule set's phases say. It orders the tools, and judges nothing. */

/** @import { Game } from "../lib/types.js" */

/** @typedef {ReturnType<typeof momentOf>} Moment */

/** Outside a game, they may be doing any of the usual things. @param {Game} game */
export function momentOf({ stage, phase, rules }) {
  const { moves, phases } = rules.turns;
  const idle = stage !== "playing";
  const mode = moves[phase ?? ""];
  const scouting = !idle && phase === "scouting";
  return {
    idle,
    scouting,
    mode,
    is: (/** @type {string | undefined} */ name) => !idle && phase === name,
    moving: idle || mode === "move" || mode === "sprint",
    shooting: idle || phase === "shooting" || !(scouting || "shooting" in phases),
    charging: idle || mode === "charge" || Boolean(mode && !Object.values(moves).includes("charge")),
    fighting: !idle && (phase === rules.fight_moves.phase || mode === "charge" || Object.keys(phases).length === 1),
  };
}
