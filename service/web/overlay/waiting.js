/** A service worker. OBS asks for a source's page only once: if Tapeless is away, it gets a blank one that asks again. */
const BLANK = '<!doctype html><meta http-equiv="refresh" content="2"><title>Waiting for Tapeless</title>';

addEventListener("fetch", (fetching) => {
  // The types of a page have no FetchEvent.
  const event = /** @type {Event & {request: Request, respondWith: (reply: Promise<Response>) => void}} */ (fetching);
  if (event.request.mode !== "navigate") return;
  const blank = () => new Response(BLANK, { headers: { "content-type": "text/html" } });
  event.respondWith(fetch(event.request).catch(blank));
});
