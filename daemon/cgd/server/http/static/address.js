// URLs. Invariant: all that a view shows follows from its URL, so any can be bookmarked or reloaded.

export const params = () => new URLSearchParams(location.search);

/** A page or an endpoint, for the current project unless `values` names another. */
export function to(path, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ project: params().get("project"), ...values })) {
    for (const each of [value].flat()) {
      if (each != null && each !== false && each !== "") query.append(name, each);
    }
  }
  return query.size ? `${path}?${query}` : path;
}

/** This page, with some parameters changed. */
export function here(changes) {
  const now = params();
  return to(location.pathname, { ...Object.fromEntries([...now.keys()].map((name) => [name, now.getAll(name)])), ...changes });
}

export const toSymbol = (id, values) => to("/symbol", { id, ...values });
export const toLines = (id, line, end) => toSymbol(id, { line, end: end > line && end });
export const toFlow = ({ method, path, handler }, values) => to("/flow", { method, path, handler, ...values });
/** The innermost symbol around a line. */
export const toPlace = (file, line, end) => toLines(`${file}:${line}`, line, end);

/** Show another URL. An `adjustment` of the view keeps the scroll position, and makes no step in the history. */
export function go(url, { adjustment = false } = {}) {
  history.replaceState({ scroll: scrollY }, "");
  history[adjustment ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new CustomEvent("navigated", { detail: { adjustment } }));
}

/** Ask the daemon. A failure is thrown with the daemon's own words. */
export async function ask(path, values, signal) {
  let response;
  try {
    response = await fetch(to(path, values), { signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The daemon does not answer. Run `cg ui` to start it.");
  }
  const reply = await response.json().catch(() => ({ error: "The daemon met a bug. `cgd logs` has more." }));
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}
