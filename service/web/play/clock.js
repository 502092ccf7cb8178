/** The chess clock: reading it, and correcting it. */
import { act, announce } from "../lib/api.js";
import { useTicks } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { clockTime, say } from "../lib/words.js";
import { Counter, TextField } from "../ui/fields.js";

/** @import { Snapshot } from "../lib/types.js" */

/** The seconds that a side has used by now. @param {Snapshot} live @param {string} side */
function usedSeconds(live, side) {
  const { used_s, running, since } = live.game.clock;
  // The phone's own clock may be wrong, so only its stopwatch is used.
  const now = live.time + (performance.now() - live.receivedMs) / 1000;
  return (used_s[side] ?? 0) + (running === side && since ? Math.max(0, now - since) : 0);
}

/** @param {Snapshot} live @param {string} side */
function useReading(live, side) {
  useTicks(live.game.clock.running === side && 500);
  return clockTime(usedSeconds(live, side));
}

/** @param {{live: Snapshot, side: string}} props */
export const Clock = ({ live, side }) => useReading(live, side);

/** Minutes, m:ss or h:mm:ss. A phone's number pad has no colon, so a point or a comma will do. @param {string} typed */
function secondsIn(typed) {
  if (!/^\d+([:.,][0-5]\d){0,2}$/.test(typed)) return null;
  const parts = typed.split(/[:.,]/).map(Number);
  return parts.length === 1 ? parts[0] * 60 : parts.reduce((total, part) => total * 60 + part);
}

/** @param {{live: Snapshot, side: string}} props */
export function ClockCorrection({ live, side }) {
  const add = (/** @type {number} */ seconds) =>
    act("clock", { running: live.game.clock.running, add_s: { [side]: Math.max(seconds, -usedSeconds(live, side)) } });
  const set = (/** @type {string} */ typed) => {
    const seconds = secondsIn(typed);
    if (seconds !== null) return add(seconds - usedSeconds(live, side));
    if (typed)
      announce(
        say("“{typed}” is not a time such as 12:30.", "« {typed} » n'est pas une durée comme 12:30.", { typed }),
        "fault",
      );
  };
  const title = say("Time used", "Temps utilisé");
  const [less, more] = [say("A minute less", "Une minute de moins"), say("A minute more", "Une minute de plus")];
  // The reading is a placeholder, since a value that ticks would move under the cursor.
  return html`<${Counter} title=${title} less=${less} more=${more} onStep=${(minutes) => add(60 * minutes)}>
    <${TextField} bare title=${title} inputmode="decimal" placeholder=${useReading(live, side)} onChange=${set} />
  <//>`;
}
