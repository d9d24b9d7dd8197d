import { pauses, rolloffButton } from "../actions.js";
import { get } from "../api.js";
import { collectionOf, count, duration, number, time } from "../format.js";
import { html, nothing } from "../lib.js";
import { badge, card, choices, disagreement, facts, granuleLink, notice } from "../parts.js";
import { EXECUTIONS, operationTable } from "./operations.js";

const KEPT = { held: "held", leased: "leased", spooled: "still in the spool", undated: "undated" };

const PATIENCE_MILLIS = 700;

const nameOf = (spec) => collectionOf({ collection: spec.name, version: spec.version });
const reduces = (spec) => spec.tiering.some((policy) => policy.includes(", reduced ("));
const deletes = (spec) => spec.rules.length > 0 || spec.tiering.some((policy) => policy.endsWith(": deleted"));

const underWay = new Map();
const answered = new Map();
addEventListener("hashchange", () => answered.clear());

/** The page does not wait for a large collection or a slow network. It shows the last answer, and a later load the next. */
function dryRun(query) {
  const key = JSON.stringify(query);
  if (!underWay.has(key)) {
    const plan = get("rolloff/plan", query).finally(() => {
      underWay.delete(key);
      answered.set(key, plan);
    });
    underWay.set(key, plan);
  }
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLIS));
  return Promise.race([underWay.get(key), patience.then(() => answered.get(key) ?? {})]);
}

export default {
  title: "Roll-off",

  async load({ at }) {
    const [workflow, listed] = await Promise.all([get("workflow"), get("operations")]);
    const differs = listed.agreement.state === "differs";
    const planned = async (spec) => ({
      ...spec,
      dry: (deletes(spec) || reduces(spec) || differs) && (await dryRun({ collection: nameOf(spec), at })),
    });
    return { ...listed, collections: await Promise.all(workflow.collections.map(planned)) };
  },

  view: ({ operations, deletes_at, collections, agreement, paused }, { at = null }) => html`
    ${disagreement(agreement)}
    ${pauses(paused)}
    ${card(
      "Executions",
      operationTable(
        operations.filter(({ kind }) => EXECUTIONS.includes(kind)),
        deletes_at,
        "No roll-off has run lately.",
      ),
    )}
    <div class="row apart">
      <h2>Rules, and a dry run</h2>
      <div class="row">${choices("at", at, [
        ["Now", null],
        ["In a day", "+1d"],
        ["In a week", "+7d"],
        ["In 30 days", "+30d"],
      ])}</div>
    </div>
    <div class="columns">${collections.map((spec) => rules(spec, at === null))}</div>`,
};

function rules(spec, isOfNow) {
  const lines = (all) => (all.length ? all.map((line) => html`<div>${line}</div>`) : null);
  const policies = [
    ["Rules", lines(spec.rules)],
    ["Tiering", lines(spec.tiering)],
  ];
  if (!spec.dry) {
    return card(nameOf(spec), [facts(policies), html`<p class="quiet">No rule deletes its granules.</p>`]);
  }
  const timing = [
    ["Schedule", spec.enabled ? spec.schedule : badge("disabled", "warn")],
    ["Wait", `${duration(spec.wait_seconds)}, and for approval above ${spec.max_shrink_percent}%`],
  ];
  const { plan, needs_approval } = spec.dry;
  return card(
    nameOf(spec),
    [
      facts([...policies, ...timing, ...(plan ? outcome(spec.dry) : [["Would go", "Being worked out"]])]),
      plan && spec.dry.deletions ? sample(spec) : nothing,
      needs_approval
        ? notice(
            "warn",
            `It would need approval: ${plan.brake ?? plan.transforms.brake ?? count(plan.doubtful, "doubtful pairing")}`,
          )
        : nothing,
    ],
    isOfNow ? rolloffButton(nameOf(spec)) : nothing,
  );
}

const sample = ({ name, version, dry }) => html`<details>
    <summary>${dry.granules.length < dry.deletions ? `The first ${dry.granules.length} that would go` : "Those that would go"}</summary>
    ${dry.granules.map((id) => html`<div>${granuleLink({ collection: name, version, granule_id: id })}</div>`)}
  </details>`;

function outcome({ at, deletions, plan, by_file }) {
  const reduced = plan.transforms.count;
  const kept = Object.entries(KEPT)
    .filter(([key]) => plan.kept[key])
    .map(([key, text]) => `${number(plan.kept[key])} ${text}`);
  return [
    ["As of", time(at)],
    [
      "Would go",
      html`<strong>${count(deletions, "granule")}</strong>${plan.identified ? `, ${number(plan.identified)} identified already` : ""}`,
    ],
    ["Would stay", [count(plan.kept.total, "granule"), ...kept].join(", ")],
    ["Would be reduced", reduced ? html`<strong>${count(reduced, "granule")}</strong>` : null],
    ["By the file, which does not run yet", by_file && byFile(by_file)],
  ];
}

const byFile = ({ by_rule, transforms }) =>
  `${number(Object.values(by_rule).reduce((all, each) => all + each, 0))} would go, ${number(transforms.count)} would be reduced`;
