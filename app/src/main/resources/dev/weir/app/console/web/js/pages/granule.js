import { granuleButtons, leaseButtons } from "../actions.js";
import { blobUrl, get } from "../api.js";
import { collectionOf, number, percent, sentence, size, time, words } from "../format.js";
import { html, nothing } from "../lib.js";
import { badge, card, facts, granuleHref, notice, operationLink, state, table } from "../parts.js";
import { cover, viewer } from "./frames.js";
import { results } from "./results.js";
import { player } from "./video.js";

const LIVE = ["stored", "spooled", "in_input", "referenced", "lost"];

export default {
  title: "Granule",
  under: "catalog",
  heading: ({ granule }) => granule.granule_id,

  async load(query, first) {
    const [{ explanation, frames, derived }, { tiers, collections }] = await Promise.all([
      get("granule", { ...query, quick: first }),
      get("workflow"),
    ]);
    const { granule, blobs, site } = explanation;
    // A derived blob may still be in the spool when its granule is stored.
    const isSpooled = ({ blob, kind }) =>
      kind === "derived"
        ? !blobs.some((copy) => copy.blob === blob && copy.uri)
        : ["spooled", "in_input"].includes(granule.state);
    const readable = (blob) => (blob.uri ? blob.tier === tiers[0].name : isSpooled(blob) && !site);
    const spec = collections.find(({ name, version }) => name === granule.collection && version === granule.version);
    const partial = first && blobs.some((blob) => !blob.uri);
    return { ...explanation, frames, derived, filters: spec?.filters ?? [], readable, partial };
  },

  view(data) {
    const { granule, blobs, frames, readable } = data;
    const isVideo = frames[0]?.from_second != null;
    const footage = blobs.filter((blob) => /^(frames\.tar$|video\.)/.test(blob.blob) && readable(blob));
    const show = isVideo ? player : viewer;
    const thumbnail = blobs.find((blob) => blob.blob === data.derived.picture && readable(blob))?.blob;
    const unless = (rows, title, content) => (rows.length ? card(title, content(rows)) : nothing);
    return html`
      <div class="row apart"><div class="row">${badges(data)}</div><div class="row" role="group" aria-label="Actions">${actions(data)}</div></div>
      ${notice("info", html`<strong>Next:</strong> ${sentence(data.next)}`)}
      <div class="columns">
        ${frames.length ? card(isVideo ? "Video" : "Frames", show(granule, frames, footage, thumbnail)) : nothing}
        ${card("History", html`<div class="history">${history(data.timeline)}</div>`)} ${frames.length ? nothing : card("About", [cover(granule, thumbnail), about(data)])}
      </div>
      ${frames.length ? card("About", about(data)) : nothing} ${unless(data.results, "Results", () => results(data))}
      ${unless(blobs, "Copies", () => copies(data))}
      ${unless(data.requests, "Leases and operations", requests)} ${unless(data.holds, "Holds", holds)}
      ${unless(data.files, "Files at the provider", files)}`;
  },
};

const isPinned = (data) => data.requests.some((request) => request.pins);

const badges = (data) => [
  state(data.granule.state),
  data.granule.tier ? badge(data.granule.tier) : nothing,
  data.holds.length ? badge("held", "good") : nothing,
  isPinned(data) ? badge("pinned", "good") : nothing,
  data.granule.reduced ? badge("reduced", "warn") : nothing,
  data.granule.clock_suspect ? badge("suspect clock", "warn") : nothing,
  ...data.granule.flags.map((flag) => badge(flag.replaceAll("_", " "), "warn")),
];

function actions(data) {
  const { granule, holds } = data;
  const can = {
    held: holds.length > 0,
    unheld: holds.length === 0,
    pinned: isPinned(data),
    copies: granule.state !== "referenced",
    collections: [collectionOf(granule)],
  };
  return LIVE.includes(granule.state)
    ? granuleButtons({ granules: [granule.granule_id], collection: collectionOf(granule) }, granule.granule_id, can)
    : nothing;
}

const about = ({ granule, revisions, site }) =>
  facts([
    ["Collection", collectionOf(granule)],
    ["Site", site],
    ["Camera", granule.camera],
    [
      "Frames",
      granule.frame_count &&
        `${number(granule.frame_count)}${granule.human_percent == null ? "" : `, ${percent(granule.human_percent)} with a person`}`,
    ],
    ["Priority", granule.priority == null ? null : `${granule.priority}, by ${granule.route}`],
    ["Source", granule.source && html`<code>${granule.source}</code>`],
    [
      "Revision",
      html`<div class="row">${revisions.map(({ revision, state: code }) =>
        revision === granule.revision
          ? html`<strong>${revision}</strong>`
          : html`<a href=${granuleHref(granule, revision)}>${revision} (${words(code)})</a>`,
      )}</div>`,
    ],
  ]);

const history = (steps) =>
  table(steps, [
    ["Time", (step) => time(step.time)],
    ["Event", (step) => words(step.event)],
    ["Detail", (step) => step.detail, "long"],
  ]);

const copies = ({ granule, blobs, derived, readable }) =>
  table(blobs, [
    [
      "Blob",
      (blob) =>
        html`<code>${blob.blob}</code> ${blob.transform ? badge(`reduced: ${blob.transform}`, "warn") : nothing} ${derived.earlier.includes(blob.blob) ? badge("earlier result") : nothing}`,
      "long",
    ],
    ["Size", (blob) => size(blob.size_bytes), "number"],
    ["Tier", (blob) => [blob.tier, blob.lease_expires_at ? html`, until ${time(blob.lease_expires_at)}` : nothing]],
    [
      "Where",
      (blob) =>
        blob.uri ? html`<code class="quiet">${blob.uri}</code>` : [state("waiting"), " ", sentence(blob.waits)],
      "long",
    ],
    [
      "Fetch",
      (blob) =>
        readable(blob)
          ? html`<a class="button" download aria-label="Download ${blob.blob}" href=${blobUrl(granule, blob.blob)}>Download</a>`
          : nothing,
    ],
  ]);

const requests = (rows) =>
  table(
    rows,
    [
      ["Operation", (row) => html`${row.kind} ${operationLink(row.operation_id)}`],
      ["Tier", (row) => row.tier],
      ["By", (row) => row.actor],
      ["Outcome", (row) => [state(row.outcome), " ", row.reason], "long"],
      ["Until", (row) => time(row.expires_at)],
      [
        "Actions",
        (row) => (row.kind === "populate" ? html`<div class="row">${leaseButtons(row.operation_id)}</div>` : nothing),
      ],
    ],
    { key: (row) => row.operation_id },
  );

const holds = (rows) =>
  table(rows, [
    ["Since", (row) => time(row.held_at)],
    ["By", (row) => row.actor],
    ["Reason", (row) => row.reason, "long"],
  ]);

// An address from a message is shown, and is never a link.
const files = (rows) =>
  table(rows, [
    ["File", (row) => html`<code>${row.name}</code>`],
    ["Size", (row) => (row.size_bytes == null ? nothing : size(row.size_bytes)), "number"],
    ["Where", (row) => row.uris.map((uri) => html`<div><code class="quiet">${uri}</code></div>`), "long"],
  ]);
