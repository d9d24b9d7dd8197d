import { get } from "../api.js";
import { chart } from "../chart.js";
import { collectionOf, count, duration, number, sentence, size, sum, time, words } from "../format.js";
import { html, nothing } from "../lib.js";
import { card, disagreement, figures, notice, table } from "../parts.js";
import { href } from "../route.js";
import { graph } from "./graph.js";

const JOB = { running: "good", stopped: "warn", dead: "bad" };
const PAGE_OF_ALARM = {
  link_stuck: "transfers",
  transfer_failing: "transfers",
  tier_full: "transfers",
  spool_filling: "transfers",
  spool_full: "transfers",
  site_silent: "transfers",
  needs_approval: "operations",
  operation_failed: "operations",
  input_vanished: "rejects",
  filter_failing: "rejects",
  copy_lost: "catalog",
};
const ROUND = Array.from({ length: 45 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));

export default {
  title: "Overview",
  load: () => get("overview"),
  view: ({ workflow, status, rates, agreement }) => html`
    ${disagreement(agreement)}
    ${status.alarms.map(alarm)} ${totals(status)} ${status.sites.length ? card("Sites", sites(status.sites)) : nothing} ${card("Workflow", graph(workflow, status))}
    <div class="columns">
      ${rate("Granules cataloged", rates, (minute) => minute.granules, number, "#149e8f")}
      ${rate("Bytes stored", rates, (minute) => minute.stored_bytes, size, "#4a86d9")}
    </div>
    ${card("Collections", collections(status.collections))}`,
};

const alarm = ({ kind, message, since }) =>
  notice(
    "bad",
    html`<a href=${href(PAGE_OF_ALARM[kind] ?? "freshness")}><strong>${sentence(words(kind))}</strong></a>. ${sentence(message)}${since ? html` <span class="quiet">(since ${time(since)})</span>` : nothing}`,
  );

function totals({ job, collections, tiers, links, operations, alarms }) {
  const backlog = links.flatMap((link) => link.backlog);
  const drains = links.map((link) => link.seconds_to_drain);
  const waiting = operations.filter((operation) => operation.status === "waiting").length;
  const drain = drains.includes(null) ? "pace unknown" : `${duration(Math.max(0, ...drains))} to drain`;
  return figures([
    [
      "Job",
      html`<span class="toned ${JOB[job.state]}">${sentence(job.state)}</span>`,
      alarms.length ? count(alarms.length, "alarm") : "No alarms",
    ],
    [
      "Live granules",
      number(sum(collections, (each) => each.granules)),
      `in ${count(collections.length, "collection")}`,
    ],
    [
      "Stored",
      size(sum(tiers, (tier) => tier.size_bytes)),
      count(
        sum(tiers, (tier) => tier.blobs),
        "blob",
      ),
    ],
    [
      "Backlog",
      size(sum(backlog, (each) => each.size_bytes)),
      backlog.length ? (job.alive ? drain : "Waits for a job") : "Nothing waits",
    ],
    [
      "Operations",
      html`<a href=${href("operations")}>${number(operations.length)}</a>`,
      `open, ${number(waiting)} waiting`,
    ],
    [
      "Rejects",
      html`<a href=${href("rejects")}>${number(sum(collections, (each) => each.rejects))}</a>`,
      "that still stand",
    ],
  ]);
}

function rate(title, minutes, of, format, colour) {
  const series = [{ label: "A minute", colour, values: minutes.map(of) }];
  const total = `${format(sum(minutes, of))} in the last hour`;
  const spec = { times: minutes.map((minute) => minute.time), series, format, height: 130, bars: true, steps: ROUND };
  return card(title, chart(`${title} by the minute: ${total}`, spec), html`<span class="quiet">${total}</span>`);
}

const collections = (rows) =>
  table(rows, [
    [
      "Collection",
      (row) => html`<a href=${href("catalog", { collection: collectionOf(row) })}>${collectionOf(row)}</a>`,
      "long",
    ],
    ["Size", (row) => size(row.size_bytes), "number"],
    ...["granules", "spooled", "in_input", "referenced", "held", "undated", "rolled_off", "rejects"].map((key) => [
      sentence(words(key)),
      (row) => number(row[key]),
      "number",
    ]),
  ]);

const sites = (rows) =>
  table(rows, [
    ["Site", (row) => row.site, "long"],
    ["Last heard from", (row) => time(row.last_heard)],
    ["Granules", (row) => number(row.granules), "number"],
    ["Still there", (row) => `${count(row.spooled + row.in_input, "granule")}, ${size(row.size_bytes)}`, "number"],
    ["Requests waiting", (row) => number(row.requests_waiting), "number"],
  ]);
