// A lane for each camera, and for each collection of satellite granules.
import { collectionOf, count, time, timeText } from "../format.js";
import { html, nothing, svg } from "../lib.js";
import { button, empty } from "../parts.js";
import { changed, go } from "../route.js";

const RANGES = [
  ["10 minutes", 600],
  ["Hour", 3600],
  ["Day", 86400],
  ["Week", 604800],
  ["All", null],
];

export const timeRanges = () =>
  RANGES.map(([text, seconds]) =>
    button(text, () =>
      go(changed({ from: seconds && new Date(Date.now() - seconds * 1000).toISOString(), until: null })),
    ),
  );

export function timeline({ from, bucket_seconds, buckets, lanes, more_lanes }) {
  if (lanes.length === 0) {
    return empty("Nothing to show.");
  }
  const startOf = (index) => new Date(Date.parse(from) + index * bucket_seconds * 1000).toISOString();
  const row = (lane) => {
    const only = { collection: collectionOf(lane), camera: lane.camera };
    const most = Math.max(...lane.counts.map((bucket) => bucket.granules));
    const bar = (kind, { index }, amount) => {
      const height = amount && Math.max(0.2, amount / most);
      return svg`<rect class=${kind} x=${index + 0.04} width="0.92" y=${1 - height} height=${height}></rect>`;
    };
    // The keyboard has the fields above for the same purpose, and need not pass a hundred bars.
    const bucket = (each) =>
      svg`<a tabindex="-1" href=${changed({ ...only, from: startOf(each.index), until: startOf(each.index + 1) })}>
        <title>${timeText(startOf(each.index))}: ${count(each.granules, "granule")}${each.with_people ? `, ${each.with_people} with people` : ""}</title>
        ${bar("all", each, each.granules)}${bar("people", each, each.with_people)}${bar("reach", each, most)}
      </a>`;
    return html`<a href=${changed(only)} title=${only.collection}>${lane.camera ?? lane.collection}</a>
      <svg aria-hidden="true" viewBox="0 0 ${buckets} 1" preserveAspectRatio="none">${lane.counts.map(bucket)}</svg>`;
  };
  const anyPeople = lanes.some((lane) => lane.counts.some((bucket) => bucket.with_people));
  return html`<div class="lanes">
      ${lanes.map(row)}
      <div class="row apart quiet">${time(from)}${anyPeople ? html`<span class="key">with people</span>` : nothing}${time(startOf(buckets))}</div>
    </div>
    ${more_lanes ? html`<p class="quiet">${count(more_lanes, "more camera")} would show with a narrower filter.</p>` : nothing}`;
}
