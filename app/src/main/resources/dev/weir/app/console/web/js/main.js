// The frame around the pages: it loads the one in the address, and keeps it current.
import { time, zone } from "./format.js";
import { html, nothing, render } from "./lib.js";
import catalog from "./pages/catalog.js";
import freshness from "./pages/freshness.js";
import granule from "./pages/granule.js";
import operation from "./pages/operation.js";
import operations from "./pages/operations.js";
import overview from "./pages/overview.js";
import rejects from "./pages/rejects.js";
import rolloff from "./pages/rolloff.js";
import sql from "./pages/sql.js";
import transfers from "./pages/transfers.js";
import { button, empty, notice } from "./parts.js";
import { here, href, showing } from "./route.js";
import { keepCookie, resume, session, signIn, signOut } from "./session.js";

const REFRESH_MILLIS = 4000;
const OLD_MILLIS = 5 * 60_000;

/** After a change, the job's answer is looked for each second, this many times. */
const EAGER_LOOKS = 10;

/**
 * A page has a title, `load(query, first)` and `view(data, query)`. One that is `under` another is not in the menu. Data that
 * is `partial` is loaded again at once.
 */
const PAGES = new Map(
  Object.entries({ overview, catalog, granule, sql, transfers, freshness, rolloff, operations, operation, rejects }),
);

let shown = {};
let busy = true;
let turn = 0;
let timer;
let eagerUntil = 0;

/** What was loaded stays while the next load is under way, and also when a refresh fails. */
async function load() {
  clearTimeout(timer);
  const mine = ++turn;
  const { query, page: asked } = here();
  const name = PAGES.has(asked) ? asked : "overview";
  const next = { name, query, address: location.hash };
  try {
    if (shown.failure?.status === 0) {
      // A console that was started again knows no cookie of the last one.
      await resume();
    }
    next.data = await PAGES.get(name).load(query, next.address !== shown.address);
    next.at = next.data.as_of ?? new Date().toISOString();
  } catch (failure) {
    if (failure.status === 401) {
      await resume();
    } else if (next.address === shown.address) {
      Object.assign(next, shown);
    }
    next.failure = failure;
  }
  if (mine === turn) {
    const moved = shown.name && (shown.name !== name || shown.query.offset !== query.offset);
    shown = next;
    showing(next.address);
    busy = false;
    draw();
    if (moved) {
      scrollTo(0, 0);
      focusPage();
    }
    const pause = turn < eagerUntil ? 1000 : REFRESH_MILLIS;
    timer = setTimeout(refresh, next.data?.partial && !next.failure ? 0 : pause);
  }
}

function refresh() {
  if (document.hidden || PAGES.get(shown.name).isInUse?.()) {
    timer = setTimeout(refresh, REFRESH_MILLIS);
  } else {
    load();
  }
}

function draw() {
  const page = PAGES.get(shown.name);
  const title = (shown.data && page.heading?.(shown.data)) ?? page?.title ?? "Loading";
  document.title = `${title} · Weir`;
  render(
    html`<button type="button" class="skip" @click=${focusPage}>Skip to the page</button>
      ${side(page?.under ?? shown.name)}
      <main aria-busy=${busy}>
        <header>
          <h1 tabindex="-1">${title}</h1>
          <span class="quiet">${shown.at ? html`As of ${time(shown.at)}. ` : nothing}Times are in ${zone}.</span>
        </header>
        ${trouble(shown.failure)} ${isOld(shown) ? notice("warn", html`This is from ${time(shown.at)}. A new report is being made.`) : nothing} ${shown.data ? page.view(shown.data, shown.query) : nothing}
      </main>`,
    document.getElementById("console"),
  );
}

/** A large catalog's last report is shown at once, however old it is. */
const isOld = ({ data, failure }) => !failure && Date.now() - Date.parse(data?.as_of) > OLD_MILLIS;

function trouble(failure) {
  if (!failure) {
    return nothing;
  }
  return failure.status === 401
    ? empty(
        html`This needs a token. Open the link that <code>weir console</code> printed, or sign in. ${button("Sign in", signIn)}`,
      )
    : notice("bad", failure.message);
}

function side(current) {
  const menu = [...PAGES].filter(([, page]) => !page.under);
  return html`<aside class="side"><div>
    <div class="brand"><img src="icon.svg" alt="" width="34" height="34"><div><strong>Weir</strong>${session.site}</div></div>
    <nav aria-label="Pages">
      ${menu.map(([name, page]) => html`<a href=${href(name)} aria-current=${name === current ? "page" : nothing}>${page.title}</a>`)}
    </nav>
    <div class="who">
      ${session.name ? html`<span>${session.name}${session.may_change ? "" : " (read-only)"}</span>` : nothing}
      ${session.name ? button("Sign out", signOut) : button("Sign in", signIn)}
    </div>
  </div></aside>`;
}

function focusPage() {
  document.querySelector("h1").focus();
}

async function arrive() {
  busy = true;
  draw();
  if (!shown.name || location.hash.startsWith("#token=")) {
    await resume();
  }
  load();
}

addEventListener("hashchange", arrive);
addEventListener("reload", () => {
  eagerUntil = turn + EAGER_LOOKS;
  load();
});
addEventListener("redraw", draw);
keepCookie();
arrive();
