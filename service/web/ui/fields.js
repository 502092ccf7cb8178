/** The fields of a form. Each takes a `title`, a `value` and `onChange`. */
import { useState } from "preact/hooks";
import { announce } from "../lib/api.js";
import { html } from "../lib/html.js";
import { fromInches, number, say, toInches, unitName } from "../lib/words.js";
import { IconButton } from "./controls.js";

const Labelled = ({ title, bare, children }) =>
  html`<label class="field"><span class=${bare ? "unseen" : ""}>${title}</span>${children}</label>`;

/** What is being typed is kept here, since the page redraws under it. It is passed on with Enter or on leaving. */
export function TextField({ title, bare, value, onChange, suffix, ...rest }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const commit = async ({ currentTarget: { value: typed } }) => {
    await onChange(typed.trim());
    setDraft((current) => (current === typed ? null : current));
  };
  return html`<${Labelled} title=${title} bare=${bare}>
    <span class="input">
      <input
        value=${draft ?? value ?? ""}
        maxlength="200"
        autocomplete="off"
        onInput=${(event) => setDraft(event.currentTarget.value)}
        onChange=${commit}
        ...${rest}
      />${suffix && html`<em>${suffix}</em>`}
    </span>
  <//>`;
}

/** Takes a decimal comma as well as a point. Anything else is announced, and gives null. @param {string} typed */
export function checkedNumber(typed) {
  const parsed = typed.trim() ? Number(typed.replace(",", ".")) : NaN;
  if (Number.isFinite(parsed)) return parsed;
  announce(say("“{typed}” is not a number.", "« {typed} » n'est pas un nombre.", { typed }), "fault");
  return null;
}

/** An empty field gives null. */
export function NumberField({ value, onChange, ...rest }) {
  const parse = (/** @type {string} */ typed) => {
    const parsed = typed ? checkedNumber(typed) : null;
    if (!typed || parsed !== null) return onChange(parsed);
  };
  const shown = typeof value === "number" ? number(value) : "";
  return html`<${TextField} inputmode="decimal" value=${shown} onChange=${parse} ...${rest} />`;
}

/** Holds inches, and shows the chosen unit. */
export const LengthField = ({ value, onChange, ...rest }) =>
  html`<${NumberField}
    suffix=${unitName()}
    value=${typeof value === "number" ? fromInches(value) : null}
    onChange=${(shown) => onChange(shown === null ? null : toInches(shown))}
    ...${rest}
  />`;

/** @param {{title: string, bare?: boolean, options: [unknown, string][], value: unknown, onChange: Function}} props */
export const Select = ({ title, bare, options, value, onChange }) =>
  html`<${Labelled} title=${title} bare=${bare}>
    <select aria-label=${title} onChange=${(event) => onChange(options[event.currentTarget.selectedIndex][0])}>
      ${options.map(([key, name]) => html`<option selected=${String(key) === String(value)}>${name}</option>`)}
    </select>
  <//>`;

export const Toggle = ({ title, value, onChange }) =>
  html`<button type="button" class="toggle" role="switch" aria-checked=${!!value} onClick=${() => onChange(!value)}>
    <span>${title}</span><i />
  </button>`;

/**
 * Makes fields that each show one key of `thing`, and pass its new value to `change`. An empty field gives null.
 * @template T @param {T} thing @param {Function} change
 * @returns {(Field: Function, key: keyof NonNullable<T>, title: string, props?: object) => unknown}
 */
export const fieldsOf = (thing, change) => (Field, key, title, props) => {
  const onChange = (/** @type {unknown} */ value) => change({ [key]: value === "" ? null : value });
  return html`<${Field} title=${title} value=${thing?.[key] ?? null} onChange=${onChange} ...${props} />`;
};

/** A field between − and +. @param {{title: string, less: string, more: string, onStep: Function, children: unknown}} props */
export const Counter = ({ title, less, more, onStep, children }) =>
  html`<div class="counter">
    <span>${title}</span>
    <${IconButton} repeats kind="" icon="minus" title=${less} onClick=${() => onStep(-1)} />
    ${children}
    <${IconButton} repeats kind="" icon="plus" title=${more} onClick=${() => onStep(1)} />
  </div>`;
