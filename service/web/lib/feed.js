/** The server's live messages, over a WebSocket that reconnects for ever. */
import { useEffect, useState } from "preact/hooks";

/** @import { Hall, Received, Seat, Snapshot } from "./types.js" */

const RETRY_MS = 700;
// The server speaks every two seconds at least, so a longer silence is a connection that died without saying so.
const SILENCE_MS = 10000;

/**
 * @template T
 * @param {string} path after /api/ @param {(message: T & Received) => void} onMessage @param {() => void} onLost
 * @returns {() => void} stops following
 */
export function follow(path, onMessage, onLost) {
  /** @type {WebSocket} */
  let socket;
  let timer = 0;
  const close = () => {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
  const retry = () => {
    close();
    onLost();
    reloadIfUnpaired();
    timer = setTimeout(connect, RETRY_MS);
  };
  const connect = () => {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/${path}`);
    timer = setTimeout(retry, SILENCE_MS);
    socket.onclose = retry;
    socket.onmessage = (message) => {
      clearTimeout(timer);
      timer = setTimeout(retry, SILENCE_MS);
      onMessage({ ...JSON.parse(message.data), receivedMs: performance.now() });
    };
  };
  connect();
  return close;
}

/** A WebSocket is never told why it was refused. The server's own page for this address says so. */
function reloadIfUnpaired() {
  fetch("/api/device").then(
    ({ status }) => status === 401 && location.reload(),
    () => {},
  );
}

/** @typedef {{game: Snapshot, seat: Seat, hall: Hall}} Feeds */
const PATHS = { game: "live", seat: "hall/live", hall: "live" };

/** The last message, which is kept while the server is away. @template {keyof Feeds} F @param {F} name */
export function useFeed(name, wanted = true) {
  const [feed, setFeed] = useState({ message: /** @type {Feeds[F] | null} */ (null), connected: false });
  useEffect(() => {
    if (!wanted) return;
    const receive = (/** @type {Feeds[F]} */ message) => setFeed({ message, connected: true });
    return follow(PATHS[name], receive, () => setFeed((last) => ({ ...last, connected: false })));
  }, [wanted]);
  return feed;
}
