// Each collection's filters and routes. A filter has a row, and its edges run in lanes at the left, as in a graph of commits.
import { collectionOf } from "../format.js";
import { html, nothing, svg } from "../lib.js";
import { badge } from "../parts.js";

/** In pixels: the width of a lane, and how far down its row a filter's dot lies. */
const LANE = 14;
const DOT = 14;

/** What the filters with no `after` come after. No filter has this id. */
const HEAD = "";

const PROGRAMS = ["python", "command", "java"];

export const filterGraphs = (collections) =>
  html`<div class="flows">${collections.filter((spec) => !spec.referenced).map(flow)}</div>`;

function flow(spec) {
  const name = collectionOf({ collection: spec.name, version: spec.version });
  return html`<section class="flow" aria-label="Filters and routes of ${name}">
    <strong>${name}</strong>
    <div><h3>Filters</h3>${spec.filters.length ? filters(spec.filters) : html`<p class="quiet">None.</p>`}</div>
    <div><h3>Routes</h3><ol class="routes">${spec.routes.map(route)}</ol></div>
  </section>`;
}

function filters(all) {
  const rows = inLanes([{ id: HEAD }, ...all]);
  const width = LANE * (1 + Math.max(...rows.map((row) => row.lane)));
  return html`<ol class="steps">${rows.map(
    (row) => html`<li><svg aria-hidden="true" width=${width}>${edges(row)}</svg>${label(row.filter)}</li>`,
  )}</ol>`;
}

/** A filter keeps its lane down to the last one that comes after it, which may then take the lane over. */
function inLanes(all) {
  const before = ({ id, after }) => (id === HEAD ? [] : after.length ? after : [HEAD]);
  let lanes = [];
  return all.map((filter, index) => {
    const goesOn = (id) => all.slice(index + 1).some((later) => before(later).includes(id));
    const from = before(filter)
      .map((id) => lanes.indexOf(id))
      .filter((lane) => lane >= 0);
    lanes = lanes.map((id) => (goesOn(id) ? id : null));
    const passing = [...lanes.keys()].filter((lane) => lanes[lane] !== null);
    const lane = from.find((each) => lanes[each] === null) ?? [...lanes, null].indexOf(null);
    lanes[lane] = goesOn(filter.id) ? filter.id : null;
    return { filter, lane, from, passing, continues: goesOn(filter.id) };
  });
}

function edges({ filter, lane, from, passing, continues }) {
  const x = (each) => (each + 0.5) * LANE;
  const down = (each, top) => svg`<line x1=${x(each)} x2=${x(each)} y1=${top} y2="100%"></line>`;
  return [
    passing.map((each) => down(each, 0)),
    continues ? down(lane, DOT) : nothing,
    from.map((each) => svg`<path d="M${x(each)} 0 Q${x(each)} ${DOT} ${x(lane)} ${DOT}"></path>`),
    svg`<circle class=${filter.id === HEAD ? "head" : ""} cx=${x(lane)} cy=${DOT} r="4"></circle>`,
  ];
}

const label = ({ id, runs, after, when }) =>
  id === HEAD
    ? html`<div class="quiet">Each granule</div>`
    : html`<div>
        <strong>${id}</strong> ${badge(runs === id && !PROGRAMS.includes(runs) ? "built in" : runs, "info")}
        ${after.length ? html`<span class="quiet after">after ${after.join(", ")}</span>` : nothing}
        ${when ? html`<div><span class="quiet">when</span> <code>${when}</code></div>` : nothing}
      </div>`;

const target = ({ tier, priority }) => html`<span class="target">→ ${tier}, priority ${priority}</span>`;

const route = (each, index) =>
  html`<li>
    ${each.when ? html`<code>${each.when}</code>` : index ? "All others" : "All"} ${target(each)}
    ${each.blobs.map((blob) => html`<div class="own"><code>${blob.blob}</code> ${target(blob)}</div>`)}
  </li>`;
