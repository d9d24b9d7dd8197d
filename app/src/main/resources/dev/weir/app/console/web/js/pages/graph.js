// The workflow as a graph, from the sources to the tiers.
import { collectionOf, count, size, sum } from "../format.js";
import { html, nothing } from "../lib.js";
import { href } from "../route.js";
import { filterGraphs } from "./filters.js";

const STEPS = { frames: "Chunk and detect", notices: "Fetch and verify", either: "Detect or fetch" };
const STEPS_WITHOUT_DETECTOR = { ...STEPS, frames: "Chunk", either: "Chunk or fetch" };

export function graph(workflow, status) {
  const total = (key) => sum(status.collections, (each) => each[key]);
  return html`<div class="graph">
    <div>${workflow.collections.map((each, index, all) => intake(each, status, index === all.length - 1))}</div>
    <div>${node("hub", href("catalog"), "Catalog", count(total("granules"), "live granule"), "Rows go first")}</div>
    <div>${node("spool", href("catalog", { state: "spooled" }), "Spool", `${count(total("spooled"), "granule")} waiting`, total("in_input") ? `${count(total("in_input"), "granule")} in input` : undefined)}</div>
    <div>${status.links.map((link) => outlet(link, workflow, status))}</div>
  </div>
  ${filterGraphs(workflow.collections)}`;
}

const node = (kind, address, title, text, remark, more) =>
  html`<a class="node ${kind}" href=${address}><strong>${title}</strong><span>${text}</span><span class="quiet" title=${remark ?? nothing}>${remark}</span>${more}</a>`;

function intake(spec, status, final) {
  const collection = collectionOf({ collection: spec.name, version: spec.version });
  const figures = status.collections.find((each) => collectionOf(each) === collection);
  const tiers = [...new Set(spec.routes.flatMap((route) => [route, ...route.blobs]).map(({ tier }) => tier))].join(
    ", ",
  );
  const steps = spec.filters.some(({ runs }) => runs === "object_detector") ? STEPS : STEPS_WITHOUT_DETECTOR;
  return html`<div class="branch">
    ${node("", href("catalog", { collection }), spec.name, nothing, spec.source)}
    ${node(
      `step ${final ? "final" : ""}`,
      href("freshness", { collection }),
      spec.referenced ? "Reference" : steps[spec.takes],
      figures?.pending_notices ? `${count(figures.pending_notices, "notice")} pending` : nothing,
      spec.referenced ? "Files stay at the provider" : `Routes to ${tiers}`,
    )}
  </div>`;
}

function outlet(link, workflow, status) {
  const behind = workflow.tiers.filter((tier) => tier.link === link.name).map((tier) => tier.name);
  const tiers = status.tiers.filter((tier) => behind.includes(tier.name));
  const bandwidth = link.bytes_per_second ? `${size(link.bytes_per_second)}/s` : "Unlimited";
  return tiers.length === 0
    ? nothing
    : html`<div class="branch">
        ${node(
          "",
          href("transfers"),
          `Link ${link.name}`,
          `${count(
            sum(link.backlog, (each) => each.blobs),
            "blob",
          )} waiting`,
          bandwidth,
        )}
        <div class="tiers">${tiers.map(tierNode)}</div>
      </div>`;
}

const tierNode = (tier) =>
  node(
    "last",
    href("catalog", { tier: tier.name }),
    `Tier ${tier.name}`,
    `${count(tier.granules, "granule")}, ${size(tier.size_bytes)}`,
    tier.capacity_bytes ? `${tier.used_percent}% of ${size(tier.capacity_bytes)}` : null,
    tier.capacity_bytes
      ? html`<meter aria-label="Share in use" max="100" high="90" optimum="0" value=${tier.used_percent}></meter>`
      : nothing,
  );
