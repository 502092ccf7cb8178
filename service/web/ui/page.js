/** What the pages have in common. */
import { render } from "preact";
import { html } from "../lib/html.js";
import { prefer, preferences, say } from "../lib/words.js";
import { Segments } from "./controls.js";

export const mount = (/** @type {Function} */ Page) =>
  render(html`<${Page} />`, /** @type {HTMLElement} */ (document.querySelector(".page")));

export const Connecting = () =>
  html`<div class="splash"><img src="/web/icon.svg" alt="" />${say("Connecting…", "Connexion…")}</div>`;

const LANGUAGES = Object.entries({ en: "English", fr: "Français" });

export const LanguagePicker = () =>
  html`<${Segments} options=${LANGUAGES} value=${preferences.lang} onChange=${(lang) => prefer({ lang })} />`;
