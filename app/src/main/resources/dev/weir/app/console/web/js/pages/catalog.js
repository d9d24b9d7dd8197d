import { granuleButtons } from "../actions.js";
import { blobUrl, get } from "../api.js";
import { collectionOf, count, inputTime, size, time } from "../format.js";
import { html, nothing, repeat } from "../lib.js";
import { badge, button, card, empty, field, granuleHref, pager, picture, state } from "../parts.js";
import { changed, go, here, href, redraw } from "../route.js";
import { timeline, timeRanges } from "./timeline.js";

const PAGE = 48;
const STATES = ["stored", "spooled", "in_input", "referenced", "lost"];

/** The granules that are ticked, by their address. A new search starts with none. */
const ticked = new Map();
addEventListener("shown", ({ oldURL, newURL }) => {
  const search = (address) => address.replace(/[?&]offset=\d+/, "");
  if (search(oldURL) !== search(newURL)) {
    ticked.clear();
  }
});

export default {
  title: "Catalog",
  isInUse: () => ticked.size > 0,

  async load(query) {
    const [page, lanes, facets] = await Promise.all([
      get("granules", { ...query, limit: PAGE }),
      get("timeline", query),
      get("facets"),
    ]);
    return { page, lanes, facets };
  },

  view: ({ page, lanes, facets }, query) => html`
    <search class="card">${filters(facets, asked(query))}</search>
    ${card("Timeline", timeline(lanes), timeRanges())}
    ${page.total === 0 ? empty("No live granule matches.") : results(page, Number(query.offset ?? 0), query.collection)}`,
};

/** The controls follow the address at once, while the results may still be on their way. */
const asked = (query) => (here().page === "catalog" ? here().query : query);

function filters(facets, query) {
  const set =
    (name, read = (value) => value) =>
    (event) =>
      go(changed({ [name]: read(event.target.value) }));
  const list = (label, name, values) => {
    const all = new Set([...values.map(String), query[name] ?? ""].filter(Boolean));
    const options = [...all].map(
      (value) => html`<option value=${value} .selected=${value === query[name]}>${value}</option>`,
    );
    return field(
      label,
      html`<select @change=${set(name)}><option value="" .selected=${!query[name]}>Any</option>${options}</select>`,
    );
  };
  return html`<div class="filters">
    ${moment("From", "from", query)} ${moment("Until", "until", query)} ${list("Collection", "collection", facets.collections)}
    ${list("Camera", "camera", facets.cameras)} ${list("Label", "label", facets.labels)}
    ${list("Priority", "priority", facets.priorities)} ${list("Tier", "tier", facets.tiers)} ${list("State", "state", STATES)}
    ${field("Part of an id", html`<input type="search" .value=${query.id ?? ""} @change=${set("id")}>`)}
    <a class="button" href=${href("catalog")}>Clear filters</a>
  </div>`;
}

/** A date alone means its midnight. It changes with each digit that is typed, so it counts once it is left or entered. */
function moment(label, name, query) {
  const [day = "", clock = ""] = inputTime(query[name]).split("T");
  const apply = ({ currentTarget: group }) => {
    const [date, time] = group.querySelectorAll("input");
    const chosen = date.value && new Date(`${date.value}T${time.value || "00:00"}`).toISOString();
    // Half a date or time filters nothing, and must not look as if it did.
    date.value = `${date.value}`;
    time.value = date.value && (time.value || "00:00:00");
    if (inputTime(chosen) !== inputTime(query[name])) {
      go(changed({ [name]: chosen }));
    }
  };
  const left = (event) => event.currentTarget.contains(event.relatedTarget) || apply(event);
  return html`<div class="field moment" @focusout=${left} @keydown=${(event) => event.key === "Enter" && apply(event)}>
    <span>${label}</span>
    <input type="date" aria-label="${label} date" max="9999-12-31" .value=${day}>
    <input type="time" aria-label="${label} time" step="1" .value=${clock}>
  </div>`;
}

function results(page, offset, collection) {
  const query = `SELECT granule_id, begin_time, counts, priority, state, tier\nFROM live_granules\nWHERE ${page.where}\nORDER BY begin_time DESC`;
  return html`<div class="row apart">
      <h2>${ticked.size ? `${count(ticked.size, "granule")} ticked` : count(page.total, "granule")}</h2>
      <div class="row" role="group" aria-label="Actions">
        <span class="quiet">${ticked.size ? "For those ticked:" : "For all that match:"}</span>
        ${ticked.size ? forTicked() : granuleButtons({ where: page.where }, `all ${count(page.total, "granule")} that match`, { collections: collection ? [collection] : null })}
        ${ticked.size ? button("Untick", untick) : html`<a class="button" href=${href("sql", { query })}>As SQL</a>`}
      </div>
    </div>
    <ul class="tiles">${repeat(page.granules, (each) => granuleHref(each), tile)}</ul>
    ${pager(offset, page.granules.length, page.total, PAGE)}`;
}

function forTicked() {
  const granules = [...ticked.values()];
  const collections = new Set(granules.map(collectionOf));
  const select = {
    granules: granules.map((each) => each.granule_id),
    collection: collections.size === 1 ? collectionOf(granules[0]) : null,
  };
  return granuleButtons(select, count(granules.length, "granule"), { collections: [...collections] });
}

function untick() {
  ticked.clear();
  redraw();
}

function tile(granule) {
  const address = granuleHref(granule);
  const tick = () => {
    ticked.delete(address) || ticked.set(address, granule);
    redraw();
  };
  const labels = Object.keys(granule.counts ?? {}).sort();
  return html`<li class="tile">
    <a href=${address}>
      ${picture(granule.picture && blobUrl(granule, granule.picture), "")}
      <div>
        <strong>${granule.camera ?? granule.granule_id}</strong>
        <span class="quiet">${time(granule.time)} · ${size(granule.size_bytes)}</span>
        <span class="row">
          ${labels.map((label) => badge(label, label === "person" ? "people" : "info"))}
          ${granule.tier ? badge(granule.tier) : state(granule.state)} ${badge(`priority ${granule.priority}`)}
          ${granule.held ? badge("held", "good") : nothing} ${granule.pinned ? badge("pinned", "good") : nothing}
        </span>
      </div>
    </a>
    <input type="checkbox" aria-label="Tick ${granule.granule_id}" .checked=${ticked.has(address)} @change=${tick}>
  </li>`;
}
