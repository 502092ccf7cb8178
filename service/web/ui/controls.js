/** Buttons, cards and dialogs. */
import { useEffect, useRef, useState } from "preact/hooks";
import { absorbSecondTapIn } from "../lib/gesture.js";
import { useTimeout, useWindowEvent } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { sideClass, sideName } from "../lib/names.js";
import { say } from "../lib/words.js";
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

export const deleteButton = (/** @type {() => unknown} */ onClick) =>
  html`<${IconButton} icon="trash" title=${say("Delete", "Supprimer")} onClick=${onClick} />`;

export const Chip = ({ on, ...rest }) => html`<${Button} kind="chip" aria-pressed=${Boolean(on)} ...${rest} />`;

export const Download = ({ href, kind = "", children }) =>
  html`<a class="button ${kind}" href=${href} download><${Icon} name="download" />${children}</a>`;

export function FileButton({ onFile, icon = "upload", kind = "", children, ...rest }) {
  const [busy, setBusy] = useState(false);
  const choose = async ({ currentTarget: input }) => {
    setBusy(true);
    if (input.files[0]) await onFile(input.files[0]);
    setBusy(false);
    input.value = "";
  };
  return html`<label class="button ${kind}" aria-busy=${busy || Boolean(rest.disabled)}>
    <${Icon} name=${icon} />${children}<input class="unseen" type="file" onChange=${choose} ...${rest} />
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

/** @param {{state: State, id?: string | null, name?: string}} props */
export const SideTag = ({ state, id, name = sideName(state, id) }) =>
  html`<span class="side-tag ${sideClass(state, id)}"><i class="swatch" /><span class="clipped">${name}</span></span>`;

/** @param {{state: State, value?: string, onChange: Function}} props */
export const SidePicker = ({ state, value, onChange }) =>
  html`<${Segments}
    title=${say("Side", "Camp")}
    value=${value}
    onChange=${onChange}
    options=${state.sides.map(({ id }) => [id, html`<${SideTag} state=${state} id=${id} />`])}
  />`;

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
    <div class="stack">${children}</div>
  </details>`;

export const hint = (/** @type {unknown} */ words) => html`<p class="hint">${words}</p>`;

export const warning = (/** @type {unknown} */ words) =>
  html`<p class="warning" role="status"><${Icon} name="warning" /><span>${words}</span></p>`;

export const pageHeading = (/** @type {unknown} */ title, /** @type {unknown} */ words) =>
  html`<header class="intro">
    <h1>${title}</h1>
    ${hint(words)}
  </header>`;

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
