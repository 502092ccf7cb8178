/** The menu's part about other devices: phones, and OBS. */
import { announce, send, useReply } from "../lib/api.js";
import { useCounter, useTicks } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { dateAndTime, said, say } from "../lib/words.js";
import { Button, Card, hint, IconButton } from "../ui/controls.js";
import { fieldsOf, Select, TextField } from "../ui/fields.js";

/** @import { Link, PairedDevice } from "../lib/openapi.js" */

const REFRESH_MS = 2000;

/** @param {{player: boolean}} props */
export function StreamLinks({ player }) {
  const { here, elsewhere } = useReply("GET broadcast/overlay-address", {}).value ?? {};
  const address = (/** @type {string} */ words, /** @type {string | null | undefined} */ url) =>
    url && html`<p class="hint">${words}${" "}<code class="address">${url}</code></p>`;
  return html`
    ${address(say("In OBS, add a browser source with this address:", "Dans OBS, ajoutez une source navigateur avec cette adresse :"), here)}
    ${address(say("If OBS is on another computer:", "Si OBS est sur un autre ordinateur :"), elsewhere)}
    <div class="chips">
      <a class="button chip" href="/overlay" target="_blank">${say("Overlay", "Incrustation")}</a>
      ${player && html`<a class="button chip" href="/producer" target="_blank">${say("Producer's page", "Régie")}</a>`}
      <a class="button chip" href="/watch" target="_blank">${say("Spectator's page", "Page des spectateurs")}</a>
      <a class="button chip" href="/docs" target="_blank">${say("HTTP API", "API HTTP")}</a>
    </div>
  `;
}

/** So that its owner can tell the host which line of the list is theirs. */
export function ThisDevice() {
  const name = useReply("GET device", {}).value?.name;
  return (
    name &&
    hint(say("The host sees this device as “{name}”.", "L’hôte voit cet appareil sous le nom « {name} ».", { name }))
  );
}

/** For the host: the codes to join with, and who has joined. */
export function Phones() {
  const [changes, changed] = useCounter();
  const version = changes + useTicks(REFRESH_MS);
  const links = useReply("GET links", {}, version).value;
  const devices = useReply("GET devices", {}, version).value ?? [];
  /** @type {typeof send} */
  const change = (route, ...input) => send(route, ...input).finally(changed);
  const renew = async (/** @type {Link["role"]} */ role) =>
    (await change("POST links/{role}/renew", null, { role })) &&
    announce(
      say(
        "The old code no longer works. Devices that have joined stay in.",
        "L’ancien code ne marche plus. Les appareils déjà associés le restent.",
      ),
    );
  return html`<${Card} title=${say("Phones", "Téléphones")}>
    ${links?.length === 0 && html`<p class="hint">${say("To play from phones on the same network, start Tapeless with", "Pour jouer sur des téléphones du même réseau, lancez Tapeless avec")}${" "}<code>--lan</code></p>`}
    <div class="row">
      ${links?.map(
        ({ role, title, url, qr_svg }) =>
          html`<div class="qr">
            <a class="qr" href=${url}><img src=${qr_svg} alt="" />${said(title)}</a>
            <${Button} kind="chip" onClick=${() => renew(role)}>${say("New code", "Nouveau code")}<//>
          </div>`,
      )}
    </div>
    ${
      links &&
      devices.length > 0 &&
      html`<ul class="list devices">
        ${devices.map((device) => html`<${DeviceRow} key=${device.id} device=${device} links=${links} change=${change} />`)}
      </ul>`
    }
  <//>`;
}

/** @param {{device: PairedDevice, links: Link[], change: typeof send}} props */
function DeviceRow({ device: { id: device_id, name, role, address, connected, seen_at }, links, change }) {
  const when = dateAndTime(seen_at);
  const remove = async () =>
    (await change("DELETE devices/{device_id}", null, { device_id })) &&
    announce(
      say(
        "{name} is removed, and the code that it joined with is replaced.",
        "{name} est retiré, et le code qui l’a fait entrer est remplacé.",
        { name },
      ),
    );
  const field = fieldsOf(
    { name, role },
    (changes) => changes.name !== null && change("PATCH devices/{device_id}", changes, { device_id }),
  );
  const roles = links.map((link) => [link.role, said(link.title)]);
  return html`<li>
    ${field(TextField, "name", say("Device’s name", "Nom de l’appareil"), { bare: true, maxlength: 60 })}
    ${field(Select, "role", say("Role of {name}", "Rôle de {name}", { name }), { bare: true, options: roles })}
    <${IconButton} icon="trash" title=${say("Remove {name}", "Retirer {name}", { name })} onClick=${remove} />
    <small class=${connected ? "connected" : ""}>
      ${connected ? say("Connected", "Connecté") : say("Last seen {when}", "Vu le {when}", { when })}${` · ${address}`}
    </small>
  </li>`;
}
