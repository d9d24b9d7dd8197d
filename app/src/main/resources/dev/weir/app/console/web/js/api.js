// Calls the REST API, with the token that this browser was given.
const TOKEN = "weir-token";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** It lasts as long as the tab, unless it is to be remembered. With no token, it is forgotten. */
export function keepToken(token, remember) {
  localStorage.removeItem(TOKEN);
  sessionStorage.removeItem(TOKEN);
  if (token) {
    (remember ? localStorage : sessionStorage).setItem(TOKEN, token);
  }
}

/** Leaves out what is empty. */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const get = (path, query) => call(withQuery(path, query), { headers: { "Weir-Hurry": "1" } });

export const post = (path, body = {}) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const blobUrl = (granule, blob, frame) =>
  withQuery("api/blob", {
    collection: granule.collection,
    version: granule.version,
    id: granule.granule_id,
    revision: granule.revision,
    blob,
    frame,
  });

async function call(path, request) {
  const token = sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);
  if (token) {
    request.headers.Authorization = `Bearer ${encodeURIComponent(token)}`;
  }
  request.headers["Weir-Origin"] = location.origin;
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Refusal(0, "The console does not answer. Is weir console still running?");
  });
  if (!response.ok) {
    const body = await response.json().catch(() => ({ message: `The answer was ${response.status}.` }));
    throw new Refusal(response.status, body.message);
  }
  return { as_of: response.headers.get("Weir-As-Of"), ...parse(await response.text()) };
}

export const parse = (json) => JSON.parse(json, exactly);

/** A whole number that a double would round stays as its digits. */
const exactly = (_key, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
