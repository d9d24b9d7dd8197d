// Who is signed in.
import { get, keepToken, withQuery } from "./api.js";
import { ask } from "./dialog.js";
import { html } from "./lib.js";
import { field } from "./parts.js";
import { reload } from "./route.js";

const NOBODY = { name: null, may_change: false };
const RENEW_MILLIS = 30_000;

/** Names this tab's cookie, with which it loads images and downloads. The console ends one that is not renewed. */
const tab = crypto.getRandomValues(new Uint32Array(1))[0];

export const session = { site: "", ...NOBODY };

let last = Promise.resolve();

/** One change of the token and the cookie at a time, so that a late answer cannot undo a later change. */
function inTurn(change) {
  last = last.then(change, change);
  return last;
}

/** Takes the token from the link that the command printed, and drops one that no longer works. */
export function resume() {
  const linked = location.hash.match(/^#token=(.+)/);
  if (linked) {
    history.replaceState(null, "", "#/overview");
  }
  return inTurn(async () => {
    if (linked) {
      keepToken(linked[1]);
    }
    try {
      Object.assign(session, await get("session", { tab }));
    } catch (failure) {
      if (failure.status === 401) {
        forget();
      }
    }
  });
}

/** Keeps the cookie for as long as this tab is open and signed in, and no longer. */
export function keepCookie() {
  const renew = () => session.name && resume();
  setInterval(renew, RENEW_MILLIS);
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  addEventListener("pagehide", () => {
    fetch(withQuery("api/session", { tab, end: true }), { keepalive: true }).catch(() => null);
  });
}

/** Resolves to whether it worked. */
export function signIn() {
  return ask({
    title: "Sign in",
    confirm: "Sign in",
    body: html`<p>${session.name ? `The token ${session.name} is read-only. ` : ""}Open the link that
        <code>weir console</code> printed, or paste a token from <code>weir token create NAME</code>. The ledger records what you do under its name.</p>
      ${field("Token", html`<input name="token" type="password" autocomplete="off" required>`)}
      <label class="row"><input name="remember" type="checkbox">Stay signed in on this device</label>`,
    act: ({ token, remember }) => inTurn(() => adopt(token.trim(), remember)).finally(reload),
  });
}

/** The token goes at once, since a stalled request may keep its turn from coming. */
export async function signOut() {
  keepToken(null);
  await inTurn(() => {
    forget();
    return get("session", { end: true }).catch(() => null);
  });
  reload();
}

async function adopt(token, remember) {
  keepToken(token, remember);
  try {
    Object.assign(session, await get("session", { tab }));
  } catch (failure) {
    forget();
    throw failure;
  }
}

function forget() {
  keepToken(null);
  Object.assign(session, NOBODY);
}
