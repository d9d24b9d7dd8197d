import { redriveButton } from "../actions.js";
import { get } from "../api.js";
import { count, number, sum, time, words } from "../format.js";
import { html, nothing } from "../lib.js";
import { badge, card, choices, folded, pager, table } from "../parts.js";
import { changed, href } from "../route.js";

const PAGE = 100;

export default {
  title: "Rejects",
  load: (query) => get("rejects", { ...query, limit: PAGE }),

  view({ counts, rejects }, { all = null, collection, code, offset = 0 }) {
    const total = sum(counts, (each) => each.rejects);
    const tools = [
      collection || code ? html`<a class="button" href=${href("rejects", { all })}>Clear filters</a>` : nothing,
      choices("all", all, [
        ["Standing", null],
        ["All", "true"],
      ]),
    ];
    return html`${card("Causes", causes(counts, !all), tools)}
      ${total ? card(count(total, "reject"), [inputs(rejects, !all), pager(Number(offset), rejects.length, total, PAGE)]) : nothing}`;
  },
};

const causes = (rows, standing) =>
  table(
    rows,
    [
      ["Cause", ({ collection, code }) => html`<a href=${changed({ collection, code })}>${words(code)}</a>`],
      ["Collection", (row) => row.collection, "long"],
      ["Rejects", (row) => number(row.rejects), "number"],
      [
        "Actions",
        ({ collection, code, rejects }) =>
          standing
            ? redriveButton("Redrive all", { collection, code }, `${count(rejects, "reject")} of ${collection}`)
            : nothing,
      ],
    ],
    { none: "No reject stands.", key: (row) => `${row.collection} ${row.code}` },
  );

const inputs = (rows, standing) =>
  table(rows, [
    ["Rejected", (row) => time(row.rejected_at)],
    ["Source", (row) => html`<code>${row.source}</code>`, "long"],
    [
      "Cause",
      (row) =>
        html`${badge(words(row.code), "bad")} ${row.attempt > 1 ? badge(`attempt ${row.attempt}`) : nothing} ${folded(row.message)}`,
      "long",
    ],
    [
      "Actions",
      ({ collection, source }) =>
        standing ? redriveButton("Redrive", { collection, sources: [source] }, source) : nothing,
    ],
  ]);
