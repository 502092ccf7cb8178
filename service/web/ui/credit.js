/** The credit that goes wherever another project's data is shown. The server gives its words and link. */
import { html } from "../lib/html.js";

/** @param {{credit?: import("../lib/openapi.js").Credit | null}} props */
export const Credit = ({ credit }) =>
  credit && html`<a class="hint credit" href=${credit.url} target="_blank" rel="noreferrer">${credit.text}</a>`;
