/** The app's frame: the top bar, the three screens and the menu. */
import { useErrorBoundary, useState } from "preact/hooks";
import { Judging } from "./hall/judging.js";
import { HallBar, useSeat } from "./hall/seat.js";
import { shown, useReply } from "./lib/api.js";
import { useFeed } from "./lib/feed.js";
import { useLast, useWindowEvent } from "./lib/hooks.js";
import { html } from "./lib/html.js";
import { say } from "./lib/words.js";
import { bySnaps, SnapButton, SnapProgress } from "./phone/snap.js";
import { Play } from "./play/screen.js";
import { History } from "./screens/history.js";
import { Menu } from "./screens/menu.js";
import { SetUp } from "./setup/screen.js";
import { firstScreen, Start } from "./start/screen.js";
import { CameraBadge, Trouble } from "./ui/camera-state.js";
import { Button, IconButton, Toast } from "./ui/controls.js";
import { Icon } from "./ui/icons.js";
import { Connecting, mount } from "./ui/page.js";

function App() {
  const { message: live, connected } = useFeed("game");
  const about = useLast(useReply("GET about", {}, connected).value);
  const seat = useSeat(connected);
  const [menu, setMenu] = useState(false);
  const [crash] = useErrorBoundary((error) => console.error(error));
  useWindowEvent("hashchange");
  useWindowEvent("preferences");

  if (crash) {
    return html`<div class="splash">
      <p>
        ${say("This page went wrong. The game is safe.", "Cette page a rencontré un problème. La partie est intacte.")}
      </p>
      <${Button} kind="primary" onClick=${() => location.reload()}>${say("Reload", "Recharger")}<//>
    </div>`;
  }
  if (!live || !about) return html`<${Connecting} />`;

  shown.game = live.game_id;
  const screens = [
    { name: "table", title: say("Table", "Table"), view: Play },
    ...(about.role === "viewer" ? [] : [{ name: "setup", title: say("Set-up", "Préparation"), view: SetUp }]),
    { name: "history", title: say("History", "Historique"), view: History },
  ];
  if (location.hash.length < 2) history.replaceState(null, "", firstScreen(live));
  const [wanted, step] = location.hash.slice(1).split("/");
  const unlisted = [
    { name: "call", view: Judging },
    ...(about.role === "viewer" ? [] : [{ name: "start", view: Start }]),
  ];
  const screen = [...screens, ...unlisted].find(({ name }) => name === wanted) ?? screens[0];
  return html`
    <header class="top" data-event=${live.event}>
      <a class="brand" href="#table"><img src="/web/icon.svg" alt="" />Tapeless</a>
      ${about.demo && html`<span class="tag">${say("Demo", "Démo")}</span>`}
      ${about.role === "viewer" && html`<span class="tag">${say("Watching", "Spectateur")}</span>`}
      <nav>
        ${screens.map(
          ({ name, title }) =>
            html`<a href="#${name}" aria-current=${name === screen.name && "page"}
              ><${Icon} name=${name} />${title}</a
            >`,
        )}
      </nav>
      ${screen.name === "setup" && bySnaps(live) && html`<${SnapButton} kind="chip" />`}
      <${CameraBadge} camera=${live.camera} />
      <${IconButton} icon="menu" title=${say("Menu", "Menu")} onClick=${() => setMenu(true)} />
    </header>
    <${Trouble} live=${live} connected=${connected} player=${about.role !== "viewer"} />
    ${seat && html`<${HallBar} seat=${seat} about=${about} opened=${screen.name === "call" && step} />`}
    <${screen.view} key=${live.game_id} live=${live} about=${about} step=${step} seat=${seat} />
    ${menu && html`<${Menu} live=${live} about=${about} onClose=${() => setMenu(false)} />`}
    <${SnapProgress} live=${live} />
    <${Toast} />
  `;
}

mount(App);
