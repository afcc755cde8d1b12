// The state of all workspaces, as the daemon pushes it.
// Invariant: a hidden tab holds no connection, since a browser has only six for all tabs.

import { params, to } from "./address.js";

const RETRY_MS = 3000;
let stream, followed, retry;

export const live = { overview: null, connected: false };

export const workspaceNamed = (name) => live.overview?.workspaces.find((each) => [each.name, each.root].includes(name));

function tell(connected, overview = live.overview) {
  Object.assign(live, { connected, overview });
  dispatchEvent(new Event("live"));
}

/** Listen, and have the daemon keep the project of this page awake. */
export function follow() {
  const project = params().get("project");
  if (stream && project === followed) return;
  stop();
  followed = project;
  stream = new EventSource(to("/ui/live"));
  stream.onmessage = (event) => {
    if (document.hidden) stop(); // It was opened in the background, and needed only this first state.
    tell(true, JSON.parse(event.data));
  };
  stream.onerror = () => {
    stop();
    tell(false);
    retry = setTimeout(follow, RETRY_MS);
  };
}

function stop() {
  clearTimeout(retry);
  stream?.close();
  stream = null;
}

document.addEventListener("visibilitychange", () => (document.hidden ? stop() : follow()));
