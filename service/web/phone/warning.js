/** The one warning that a phone shows before the live camera, drawn as it will look, with what to tap. */
import { useState } from "preact/hooks";
import { html } from "../lib/html.js";
import { say } from "../lib/words.js";
import { hint, Segments } from "../ui/controls.js";
import { Icon } from "../ui/icons.js";

/** @param {{host: string}} props */
export function CertificateWarning({ host }) {
  const [apple, setApple] = useState(/iPhone|iPad|Macintosh/.test(navigator.userAgent));
  const heading = apple
    ? say("This Connection Is Not Private", "Cette connexion n’est pas privée")
    : say("Your connection is not private", "Votre connexion n'est pas privée");
  const taps = apple
    ? [say("Show Details", "Afficher les détails"), say("visit this website", "visiter ce site web")]
    : [
        say("Advanced", "Paramètres avancés"),
        say("Proceed to {host} (unsafe)", "Continuer vers le site {host} (dangereux)", { host }),
      ];
  const screens = [
    ...taps.map((tap) => ["warning", heading, tap]),
    ["camera", say("Use your camera?", "Utiliser votre caméra ?"), say("Allow", "Autoriser")],
  ];
  const makes = [
    [false, "Android"],
    [true, "iPhone"],
  ];
  return html`${hint(say("The phone warns you once. Live video needs an encrypted page, and Tapeless signs its own because it works offline. Check that the address is {host}, then tap:", "Le téléphone vous avertit une fois. La vidéo exige une page chiffrée, et Tapeless signe la sienne car il fonctionne hors ligne. Vérifiez que l'adresse est {host}, puis touchez :", { host }))}
    <${Segments} options=${makes} value=${apple} onChange=${setApple} />
    <ol class="phone-screens">
      ${screens.map(
        ([icon, title, tap], index) =>
          html`<li class="about-${icon}">
            <${Icon} name=${icon} /><b>${title}</b><i /><mark>${index + 1}. ${tap}</mark>
          </li>`,
      )}
    </ol>`;
}
