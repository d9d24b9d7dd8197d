import { leaseButtons, operationButtons, pauses } from "../actions.js";
import { get } from "../api.js";
import { number, size, time } from "../format.js";
import { html, nothing } from "../lib.js";
import { badge, card, choices, disagreement, operationLink, state, table } from "../parts.js";

/** The kinds of operation that meet the wait and the brake. */
export const EXECUTIONS = ["rolloff", "transform", "delete"];

export default {
  title: "Operations",
  load: ({ all }) => get("operations", { all }),
  view: ({ operations, deletes_at, leases, agreement, paused }, { all = null }) => html`
    ${disagreement(agreement)}
    ${pauses(paused)}
    ${card(
      "Operations",
      operationTable(operations, deletes_at, "Nothing has been asked for yet."),
      choices("all", all, [
        ["Open and recent", null],
        ["All", "true"],
      ]),
    )}
    ${card("Leases", leaseTable(leases))}`,
};

export function statusOf({ needs_approval, status, kind, waiting_since }, deletesAt) {
  if (needs_approval) {
    return badge("needs approval", "bad");
  }
  const deletes = status === "waiting" && waiting_since && EXECUTIONS.includes(kind);
  const verb = kind === "transform" ? "reduces" : "deletes";
  return [
    state(status),
    deletes
      ? html`<div class="quiet">then ${verb}${deletesAt ? html`, at ${time(deletesAt)}` : nothing}</div>`
      : nothing,
  ];
}

export function progressOf({ identified, deleted, reduced, spared, requested, fulfilled, failed }) {
  if (identified != null) {
    const verb = reduced == null ? "deleted" : "reduced";
    return `${number(reduced ?? deleted)} of ${number(identified)} ${verb}${spared ? `, ${number(spared)} spared` : ""}`;
  }
  return requested == null
    ? null
    : `${number(fulfilled)} of ${number(requested)} done${failed ? `, ${number(failed)} failed` : ""}`;
}

export const operationTable = (rows, deletesAt, none) =>
  table(
    rows,
    [
      ["Operation", (row) => html`${row.kind} ${operationLink(row.operation_id)}`],
      ["Collection", (row) => row.collection, "long"],
      ["Status", (row) => statusOf(row, deletesAt[row.operation_id])],
      ["Granules", progressOf],
      ["By", (row) => row.actor],
      ["Began", (row) => time(row.created_at)],
      ["Actions", (row) => html`<div class="row">${operationButtons(row)}</div>`],
    ],
    { none, key: (row) => row.operation_id },
  );

const leaseTable = (rows) =>
  table(
    rows,
    [
      ["Lease", (row) => operationLink(row.lease_id)],
      ["Status", (row) => state(row.status)],
      ["Granules", (row) => number(row.granules), "number"],
      ["Size", (row) => size(row.size_bytes), "number"],
      ["By", (row) => row.actor],
      ["Until", (row) => time(row.expires_at)],
      [
        "Actions",
        (row) =>
          ["pending", "active"].includes(row.status)
            ? html`<div class="row">${leaseButtons(row.lease_id, row.granules)}</div>`
            : nothing,
      ],
    ],
    { none: "No copy is on lease. A populate makes one.", key: (row) => row.lease_id },
  );
