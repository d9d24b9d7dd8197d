// The pieces that pages are made of. lit-html writes every value as text, so nothing from the catalog becomes markup.
import { collectionOf, number, words } from "./format.js";
import { html, nothing, repeat } from "./lib.js";
import { changed, href, redraw } from "./route.js";

const RETRY_MILLIS = 30_000;

const TONES = {
  good: ["stored", "succeeded", "fulfilled", "active", "ok"],
  info: ["running", "restoring"],
  warn: ["spooled", "in_input", "waiting", "pending", "undecided", "blocked"],
  bad: ["failed", "lost"],
};

export const card = (title, content, tools) =>
  html`<section class="card" aria-label=${title}>
    <div class="row apart"><h2>${title}</h2><div class="row">${tools}</div></div>
    ${content}
  </section>`;

/** Each is a title, a figure and a remark. */
export const figures = (all) =>
  html`<div class="figures">${all.map(
    ([title, figure, remark]) =>
      html`<div class="card"><h3>${title}</h3><strong>${figure}</strong><span class="quiet">${remark}</span></div>`,
  )}</div>`;

export const badge = (text, tone = "") => html`<span class="badge ${tone}">${text}</span>`;

export const state = (code) =>
  badge(
    words(code),
    Object.keys(TONES).find((tone) => TONES[tone].includes(code)),
  );

export const notice = (tone, content) =>
  html`<p class="notice ${tone}" role=${tone === "bad" ? "alert" : nothing}>${content}</p>`;

/** Says so if the workflow file is not what the job runs. */
export const disagreement = ({ message }) =>
  message ? notice("warn", html`<strong>Workflow.</strong> ${message}`) : nothing;

export const empty = (text) => html`<p class="empty">${text}</p>`;

/** The first line of a message. The rest, which is a traceback, unfolds. */
export function folded(message) {
  const [first, ...rest] = (message ?? "").trimEnd().split("\n");
  return rest.length
    ? html`${first}<details><summary>Traceback</summary><pre>${rest.join("\n")}</pre></details>`
    : first;
}

/** The addresses that gave no image a moment ago. Their blobs may be on their way, or be no images at all. */
const unseen = new Set();

/** `around` puts the image in its frame. Where there is no image, there is no frame either. */
export function picture(url, alt, around = (image) => image) {
  const failed = () => {
    unseen.add(url);
    setTimeout(() => unseen.delete(url), RETRY_MILLIS);
    redraw();
  };
  return url && !unseen.has(url) ? around(html`<img alt=${alt} loading="lazy" src=${url} @error=${failed}>`) : nothing;
}

export const button = (text, click) => html`<button type="button" @click=${click}>${text}</button>`;

export const field = (label, input) => html`<label class="field"><span>${label}</span>${input}</label>`;

/** Pairs of a name and a value; those with no value are left out. */
export const facts = (pairs) =>
  html`<dl>${pairs.filter(([, value]) => value != null).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;

/**
 * Each column is a title, a function of the row and, if it has one, the kind "number" or "long". With a `key`, a row's
 * buttons stay with it when others come and go.
 */
export function table(rows, columns, { none = "None.", key = (_, index) => index } = {}) {
  if (rows.length === 0) {
    return empty(none);
  }
  const cells = (row) =>
    columns.map(([title, of, kind]) => html`<td class=${kind} data-title=${title}><div>${of(row)}</div></td>`);
  return html`<div class="scroll"><table class="stacks">
    <thead><tr>${columns.map(([title, , kind]) => html`<th class=${kind}>${title}</th>`)}</tr></thead>
    <tbody>${repeat(rows, key, (row) => html`<tr>${cells(row)}</tr>`)}</tbody>
  </table></div>`;
}

/** Links that set one parameter of this page. Each choice is a text and a value. */
export const choices = (name, chosen, all) =>
  all.map(
    ([text, value]) =>
      html`<a class="button" href=${changed({ [name]: value })} aria-current=${value === chosen}>${text}</a>`,
  );

export function pager(offset, shown, total, step) {
  const link = (text, to) => html`<a class="button" href=${changed({ offset: to || null })}>${text}</a>`;
  return html`<div class="row apart">
    <span class="quiet">${shown ? `${number(offset + 1)} to ${number(offset + shown)} of ${number(total)}` : ""}</span>
    <div class="row">${offset > 0 ? link("Newer", Math.max(0, offset - step)) : nothing}
      ${offset + shown < total ? link("Older", offset + step) : nothing}</div>
  </div>`;
}

export const granuleHref = (row, revision) =>
  href("granule", { collection: collectionOf(row), id: row.granule_id, revision });

export const granuleLink = (row) => html`<a href=${granuleHref(row)}><code>${row.granule_id}</code></a>`;

export const operationLink = (id) => html`<a href=${href("operation", { id })}><code>${id.slice(0, 8)}</code></a>`;
