/** Calling the server. A refusal is shown to the player, in the server's words. */
import { absorbSecondTap } from "./gesture.js";
import { useAsync } from "./hooks.js";
import { said, say } from "./words.js";

/** @import { Refusal } from "./openapi.js" */
/** @import { InputOf, ParamsOf, ReplyOf, Endpoint } from "./routes.js" */
/** @import { Action, Edit, Question, Result, Text } from "./types.js" */

/**
 * What is on the screen. Requests name the game, so that a tap never lands in another that has just been opened.
 * @type {{game: string, measuring: {questions: Question[], event?: number}}}
 */
export const shown = { game: "", measuring: { questions: [] } };

/** Fills the path's {names} from `params`. The others make the query. @param {string} path @param {object} params */
function address(path, params) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value !== undefined));
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => {
    query.delete(name);
    return encodeURIComponent(params[name]);
  });
  return `/api/${filled}${String(query) && "?"}${query}`;
}

/** @param {string} route @param {unknown} [body] JSON, or a Blob as it is @param {object} params @param {AbortSignal} [signal] */
async function request(route, body = null, params = {}, signal) {
  const [method, path] = route.split(" ");
  const raw = body === null || body instanceof Blob;
  const lost = () => Promise.reject(unanswered());
  const response = await fetch(address(path, params), {
    method,
    signal,
    body: raw ? body : JSON.stringify(body),
    headers: { "content-type": raw ? "application/octet-stream" : "application/json", "tapeless-game": shown.game },
  }).catch(lost);
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response.status === 204 || response.json().catch(lost);
}

/** It rejects with a message fit to show. @type {<R extends Endpoint>(route: R, ...input: InputOf<R>) => Promise<ReplyOf<R>>} */
export const call = request;

export const unanswered = () =>
  new Error(
    say(
      "Tapeless is not answering. Check that it is still running.",
      "Tapeless ne répond pas. Vérifiez qu'il est toujours lancé.",
    ),
  );

/** @param {number} status @param {Partial<Refusal> | null} reply */
export const refusal = (status, reply) =>
  new Error(
    reply?.text
      ? sentence(reply.text)
      : say("Tapeless could not do that (HTTP {status}).", "Tapeless n'a pas pu le faire (HTTP {status}).", { status }),
    { cause: status },
  );

export const sentence = (/** @type {Text} */ text) =>
  said(text).replace(/^\p{Ll}(?=[\p{Ll}']* )/u, (letter) => letter.toUpperCase());

/** @param {string} text @param {"fault" | "done"} tone */
export const announce = (text, tone = "done") => dispatchEvent(new CustomEvent("toast", { detail: { text, tone } }));

/**
 * Like `call`, but a refusal is announced, in place of the last one, and gives null.
 * @template {Endpoint} R @param {R} route @param {InputOf<R>} input
 */
export function send(route, ...input) {
  absorbSecondTap();
  dispatchEvent(new CustomEvent("toast"));
  return call(route, ...input).catch((error) => {
    announce(error.message, "fault");
    return null;
  });
}

/** @template {NonNullable<Action["type"]>} T @param {T} type @param {Omit<Extract<Action, {type?: T}>, "type">} fields */
export const act = (type, fields) => send("POST actions", /** @type {Action} */ ({ type, ...fields }));

/** @param {Edit} changes */
export const edit = (changes) => act("edit", changes);

/** @param {Question[]} questions @param {number} [event] @returns {Promise<Result[]>} */
export const measure = (questions, event) => call("POST measure", { questions, event });

/**
 * The reply to a GET, asked for again when `version` changes. Nothing is asked while `params` is null or false.
 * @type {<R extends Extract<Endpoint, `GET ${string}`>>(route: R, params: ParamsOf<R> | false | null, version?: unknown)
 *   => {value?: ReplyOf<R>, error?: string}}
 */
export const useReply = (route, params, version) =>
  useAsync(params && address(route, params), () => request(route, null, params || {}), version);
