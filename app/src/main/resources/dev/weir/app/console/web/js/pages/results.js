// What each filter made of a granule.
import { blobUrl, parse } from "../api.js";
import { number, time } from "../format.js";
import { html, nothing } from "../lib.js";
import { facts, picture, state, table } from "../parts.js";
import { href } from "../route.js";

const LIST_ITEMS = 4;
const TEXT_LENGTH = 200;
const FINGERPRINT_LENGTH = 12;

/** In the order in which the filters run. Those that the workflow no longer has come last. */
export function results(data) {
  const { granule, filters } = data;
  const place = ({ filter_id }) => {
    const index = filters.findIndex(({ id }) => id === filter_id);
    return index < 0 ? filters.length : index;
  };
  return table(
    data.results.toSorted((one, other) => place(one) - place(other)),
    [
      ["Filter", (row) => html`<code>${row.filter_id}</code>`],
      ["Status", (row) => [state(row.status), remark(row.status, granule)]],
      ["Columns", (row) => columns(parse(row.column_values)), "long"],
      ["Rows", (row) => (row.status === "ok" ? html`<span>${number(row.row_count)}</span>` : nothing), "number"],
      ["Blobs", (row) => blobsOf(row.filter_id, data)],
      [
        "Fingerprint",
        (row) =>
          html`<code class="quiet" title=${row.fingerprint}>${row.fingerprint.slice(0, FINGERPRINT_LENGTH)}</code>`,
      ],
      ["Made", (row) => time(row.made_at)],
    ],
    { key: (row) => row.filter_id },
  );
}

function remark(status, { collection }) {
  const text = {
    skipped: "Its condition did not hold",
    blocked: "A filter before it has no result",
    failed: html`<a href=${href("rejects", { collection, code: "filter_failed" })}>See the rejects</a>`,
  }[status];
  return text ? html`<div class="quiet">${text}</div>` : nothing;
}

function columns(values) {
  const given = Object.entries(values).filter(([, value]) => value != null);
  return given.length ? facts(given.map(([name, value]) => [name, text(value)])) : nothing;
}

/** An embedding has hundreds of numbers, so a long value is cut short. SQL gives the whole. */
function text(value) {
  if (Array.isArray(value)) {
    const more = value.length > LIST_ITEMS ? `, … ${number(value.length)} in all` : "";
    return `[${value.slice(0, LIST_ITEMS).map(text).join(", ")}${more}]`;
  }
  if (typeof value === "number") {
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  }
  if (value && typeof value === "object") {
    return (
      Object.entries(value)
        .map(([key, each]) => `${key}: ${text(each)}`)
        .join(", ") || "none"
    );
  }
  const whole = String(value ?? "–");
  return whole.length > TEXT_LENGTH ? `${whole.slice(0, TEXT_LENGTH)}…` : whole;
}

/** The newest of each name. The name only says which are worth a try as images; the console goes by their bytes. */
function blobsOf(id, { granule, blobs, derived, readable }) {
  const shown = (name) => {
    const [, owner, plain] = name.replace(/^rerun-[^/]*\//, "").match(/^(.*?)\/(.*)$/) ?? [];
    const copies = blobs.filter((copy) => copy.blob === name);
    if (owner !== id || copies.length === 0) {
      return nothing;
    }
    const url = blobUrl(granule, name);
    return copies.some(readable)
      ? html`<a class="made" download href=${url}>${/\.(png|jpe?g)$/i.test(plain) ? picture(url, "") : nothing}<code>${plain}</code></a>`
      : html`<div><code>${plain}</code> <span class="quiet">${copies[0].uri ? "in" : "on its way to"} ${copies[0].tier}</span></div>`;
  };
  return derived.newest.map(shown);
}
