import { operationButtons } from "../actions.js";
import { get } from "../api.js";
import { count, sentence, time, words } from "../format.js";
import { html, nothing } from "../lib.js";
import { card, facts, folded, granuleLink, notice, state, table } from "../parts.js";
import { progressOf, statusOf } from "./operations.js";

export default {
  title: "Operation",
  under: "operations",
  heading: (operation) => `${sentence(operation.kind)} ${operation.operation_id.slice(0, 8)}`,
  load: ({ id }) => get(`operations/${encodeURIComponent(id)}`),

  view(operation) {
    const { granules, next } = operation;
    const total = operation.identified ?? operation.requested ?? 0;
    return html`<div class="row apart">${statusOf(operation)}<div class="row">${operationButtons(operation)}</div></div>
      ${next ? notice("info", html`<strong>Next:</strong> ${sentence(next)}`) : nothing}
      ${operation.requested && !operation.ended_at ? html`<progress aria-label="Progress" max=${operation.requested} value=${operation.fulfilled + operation.failed}></progress>` : nothing}
      <div class="columns">${card("About", about(operation))} ${card("Steps", steps(operation.steps))}</div>
      ${granules.length ? card(granules.length < total ? `The first ${count(granules.length, "granule")}` : "Granules", members(granules)) : nothing}`;
  },
};

const about = (operation) =>
  facts([
    ["Id", html`<code>${operation.operation_id}</code>`],
    ["Collection", operation.collection],
    ["To tier", operation.tier],
    ["Granules", progressOf(operation)],
    ["Reason", operation.reason && folded(operation.reason)],
    ["By", operation.actor],
    ["Began", time(operation.created_at)],
    ["Ended", time(operation.ended_at)],
  ]);

const steps = (rows) =>
  table(rows, [
    ["Time", (row) => time(row.time)],
    ["Step", (row) => words(row.event)],
    ["By", (row) => row.actor],
    ["Detail", (row) => folded(row.reason)],
  ]);

const members = (rows) =>
  table(rows, [
    ["Granule", granuleLink, "long"],
    ["Outcome", (row) => state(row.outcome)],
    ["Reason", (row) => folded(row.reason), "long"],
  ]);
