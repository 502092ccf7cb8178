/** What a measuring tool is. */

/** @import { ParamsOf, Endpoint } from "../lib/routes.js" */
/** @import { Game, Point, Question, Rules, State } from "../lib/types.js" */
/** @import { Touch } from "../table/board.js" */
/** @import { Moment } from "./moment.js" */

/**
 * @typedef {object} Dials what the player has set and tapped
 * @property {number} inches
 * @property {number} reach
 * @property {number | null} sight
 * @property {number} hits
 * @property {number} scatter
 * @property {"models" | "first" | "units"} scope which ends stand for their whole units
 * @property {string | null} mode the kind of move, if it is not the phase's
 * @property {Point[]} taps
 *
 * @typedef {{state: State, game: Game, rules: Rules, now: Moment, dials: Dials, player: boolean}} Context
 *
 * @typedef {object} Tool
 * @property {string} id
 * @property {string} title
 * @property {Question[]} questions
 * @property {unknown} wanted whether it suits the phase; the others wait under More
 * @property {string} [aim] says that taps on the table go to this tool, and what they mean
 * @property {(touch: Touch) => unknown} [onTap] takes those taps, which are otherwise added to the dials
 * @property {(keyof Dials)[]} [dials]
 * @property {[string, string][]} [modes] the kinds of move to choose from, with `mode` the one in use
 * @property {string} [mode]
 * @property {{title: string, run: () => unknown}} [action]
 */

/**
 * @template {string} Q @param {`GET ask/${Q}` extends Endpoint ? Q : never} question
 * @param {{[Name in keyof ParamsOf<`GET ask/${Q}`>]?: unknown}} args @returns {Question}
 */
export const ask = (question, args = {}) => ({ question, args });

/** @typedef {false | 0 | "" | null | undefined} Absent */

/** @type {(id: string, title: string, wanted: unknown, question: Question | Absent, more?: Partial<Tool>) => Tool} */
export const tool = (id, title, wanted, question, more) => ({
  id,
  title,
  wanted,
  questions: question ? [question] : [],
  ...more,
});

/** @param {(Tool | Absent)[]} tools */
export const applicable = (tools) => tools.filter((each) => !!each);
