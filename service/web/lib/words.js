/** This device's language and unit of length, and putting things into them. */

/** @import { Text } from "./types.js" */

const CM_PER_INCH = 2.54;
const KEY = "tapeless.preferences";

/** @returns {Record<string, string>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

const wanted = { ...stored(), ...Object.fromEntries(new URLSearchParams(location.search)) };

/** `?lang=fr&unit=cm` in the address comes first, then what was chosen here, then the browser's language. */
export const preferences = {
  /** @type {"en" | "fr"} */
  lang: (wanted.lang ?? navigator.language).startsWith("fr") ? "fr" : "en",
  /** @type {"in" | "cm"} */
  unit: wanted.unit === "cm" ? "cm" : "in",
};
document.documentElement.lang = preferences.lang;

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  document.documentElement.lang = preferences.lang;
  dispatchEvent(new Event("preferences"));
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    // Private browsing: the choice lasts as long as the page.
  }
}

/**
 * A sentence of the pages, in this device's language: `say("{n} models", "{n} figurines", { n })`.
 * @param {string} en @param {string} fr @param {Record<string, unknown>} values
 */
export const say = (en, fr, values = {}) =>
  (preferences.lang === "fr" ? fr : en).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** @param {number} value */
export const number = (value, digits = 2) =>
  (Number(value.toFixed(digits)) || 0).toLocaleString(preferences.lang, {
    maximumFractionDigits: digits,
    useGrouping: false,
  });

export const unitName = () => (preferences.unit === "cm" ? "cm" : say("in", "ps"));
export const fromInches = (/** @type {number} */ inches) => inches * (preferences.unit === "cm" ? CM_PER_INCH : 1);
export const toInches = (/** @type {number} */ shown) => shown / fromInches(1);

/** @param {number} inches */
export const length = (inches, digits = 2) => `${number(fromInches(inches), digits)}\u00a0${unitName()}`;

/** @param {number} width @param {number} depth */
export const tableSize = (width, depth) => `${number(fromInches(width), 1)} × ${length(depth, 1)}`;

/** A message from the server, in this device's language and unit. @param {Text} text */
export const said = (text) => ((preferences.unit === "cm" && text.cm) || text)[preferences.lang];

export const dateAndTime = (/** @type {number} */ epochS) =>
  new Date(epochS * 1000).toLocaleString(preferences.lang, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} seconds */
export function clockTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}
