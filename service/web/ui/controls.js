/** Buttons, fields and cards. */
import { useEffect, useRef, useState } from "preact/hooks";
import { announce } from "../lib/api.js";
import { absorbSecondTapIn } from "../lib/gesture.js";
import { useTimeout, useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { sideClass, sideName } from "../lib/names.js";
import { fromInches, number, say, toInches, unitName } from "../lib/words.js";
import { Icon } from "./icons.js";

/** @import { State } from "../lib/types.js" */

/** While the promise from `onClick` is open the button is off, unless it `repeats`: then every tap counts. */
export function Button({ onClick, icon, kind = "", disabled, repeats, children, ...rest }) {
  const [busy, setBusy] = useState(false);
  const click = async () => {
    const work = onClick();
    if (repeats || !(work instanceof Promise)) return;
    setBusy(true);
    await work.finally(() => setBusy(false));
  };
  return html`<button
    type="button"
    class="button ${kind}"
    disabled=${disabled || busy}
    aria-busy=${busy}
    data-repeats=${repeats}
    onClick=${click}
    ...${rest}
  >
    ${icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;
}

export const IconButton = ({ title, kind = "quiet", ...rest }) =>
  html`<${Button} kind="square ${kind}" title=${title} aria-label=${title} ...${rest} />`;

export const Chip = ({ on, ...rest }) => html`<${Button} kind="chip" aria-pressed=${Boolean(on)} ...${rest} />`;

export const Download = ({ href, kind = "", children }) =>
  html`<a class="button ${kind}" href=${href} download><${Icon} name="download" />${children}</a>`;

export function FileButton({ onFile, accept, kind = "", children }) {
  const [busy, setBusy] = useState(false);
  const choose = async ({ currentTarget: input }) => {
    setBusy(true);
    if (input.files[0]) await onFile(input.files[0]);
    setBusy(false);
    input.value = "";
  };
  return html`<label class="button ${kind}" aria-busy=${busy}>
    <${Icon} name="upload" />${children}<input class="unseen" type="file" accept=${accept} onChange=${choose} />
  </label>`;
}

/** @param {{options: [unknown, unknown][], value: unknown, onChange: Function, title?: string}} props */
export const Segments = ({ options, value, onChange, title }) =>
  html`<div class="segments" role="group" aria-label=${title}>
    ${options.map(
      ([key, name]) =>
        html`<button type="button" aria-pressed=${key === value} onClick=${() => onChange(key)}>${name}</button>`,
    )}
  </div>`;

/** @param {{state: State, id?: string | null}} props */
export const SideTag = ({ state, id }) =>
  html`<span class="side-tag ${sideClass(state, id)}"><i class="swatch" /><span>${sideName(state, id)}</span></span>`;

/** @param {{state: State, value?: string, onChange: Function}} props */
export const SidePicker = ({ state, value, onChange }) =>
  html`<${Segments}
    title=${say("Side", "Camp")}
    value=${value}
    onChange=${onChange}
    options=${state.sides.map(({ id }) => [id, html`<${SideTag} state=${state} id=${id} />`])}
  />`;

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

export const Toggle = ({ on, onChange, children }) =>
  html`<button type="button" class="toggle" role="switch" aria-checked=${Boolean(on)} onClick=${() => onChange(!on)}>
    <span>${children}</span><i />
  </button>`;

export const Card = ({ title, aside, kind = "", children, ...rest }) =>
  html`<section class="card ${kind}" ...${rest}>
    ${
      title &&
      html`<header>
        <h2>${title}</h2>
        ${aside}
      </header>`
    }${children}
  </section>`;

/** The panel's scrolling part. It goes back to the top when `subject` changes, since new cards appear there. */
export function Cards({ subject, children }) {
  const column = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void column.current?.scrollTo(0, 0), [JSON.stringify(subject)]);
  return html`<div class="scroll stack" ref=${column}>${children}</div>`;
}

/** A card that is folded until it is wanted. */
export const Fold = ({ title, children }) =>
  html`<details class="fold">
    <summary>${title}<${Icon} name="next" /></summary>
    <div>${children}</div>
  </details>`;

export const Warning = ({ children }) =>
  html`<p class="warning" role="status"><${Icon} name="warning" /><span>${children}</span></p>`;

export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useEffect(() => {
    if (!dialog.current) return;
    dialog.current.showModal();
    absorbSecondTapIn(dialog.current);
  }, []);
  return html`<dialog ref=${dialog} onClose=${onClose} aria-label=${title}>
    <header>
      <h2>${title}</h2>
      <${IconButton} icon="close" title=${say("Close", "Fermer")} onClick=${onClose} />
    </header>
    <div class="stack">${children}</div>
    <${Toast} />
  </dialog>`;
}

export function Toast() {
  const [toast, setToast] = useState(/** @type {{text: string, tone: string} | null} */ (null));
  useWindowEvent("toast", (event) => setToast(/** @type {CustomEvent} */ (event).detail));
  useTimeout(toast !== null && (toast.tone === "fault" ? 9000 : 3000), () => setToast(null), toast);
  return (
    toast && html`<div class="toast ${toast.tone}" role="alert" onClick=${() => setToast(null)}>${toast.text}</div>`
  );
}
