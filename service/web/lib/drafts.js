/** What a player has begun and not yet confirmed. It outlives Back and a reload, on this device and in this game. */
import { shown } from "./api.js";
import { useWindowEvent } from "./hooks.js";

const ALL = "tapeless.draft.";
const VERSION = 1;

/** @type {Map<string, unknown>} */
const drafts = new Map();
const prefix = () => `${ALL}${VERSION}.${shown.game}.`;

function read(/** @type {string} */ key) {
  try {
    if (!drafts.has(key)) drafts.set(key, JSON.parse(localStorage.getItem(key) ?? "null"));
  } catch {
    drafts.set(key, null);
  }
  return drafts.get(key);
}

/** With null, the draft is dropped. @param {string} name @param {unknown} value */
function keepDraft(name, value) {
  drafts.set(prefix() + name, value);
  dispatchEvent(new Event("draft"));
  try {
    for (const key of Object.keys(localStorage)) {
      if (key === prefix() + name || (key.startsWith(ALL) && !key.startsWith(prefix()))) localStorage.removeItem(key);
    }
    if (value !== null) localStorage.setItem(prefix() + name, JSON.stringify(value));
  } catch {
    // Private browsing, or a very large file: the draft lasts as long as the page.
  }
}

/**
 * Like `useState`, for a JSON value. Null brings back `initial`.
 * @template T @param {string} name @param {T} initial
 * @returns {[T, (next: T | null | ((last: T) => T)) => void]}
 */
export function useDraft(name, initial) {
  useWindowEvent("draft");
  const current = () => /** @type {T} */ (read(prefix() + name) ?? initial);
  return [current(), (next) => keepDraft(name, next instanceof Function ? next(current()) : next)];
}
