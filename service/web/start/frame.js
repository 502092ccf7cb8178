import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { pageHeading } from "../ui/controls.js";

export const go = (/** @type {string} */ place) => void (location.hash = place);

/** @param {{title: string, intro?: string, back?: boolean, children?: unknown}} props */
export const Page = ({ title, intro, back, children }) =>
  html`<main class="start">
    <div class="stack">
      ${pageHeading(title, intro)}${children}${back && html`<a href="#start">${say("Back", "Retour")}</a>`}
    </div>
  </main>`;
