// What a user can ask for. Each asks first, and says what came of it.
import { get, post } from "./api.js";
import { ask, toast } from "./dialog.js";
import { collectionOf, count, size, timeText } from "./format.js";
import { html, nothing } from "./lib.js";
import { field, notice, operationLink, button as plainButton } from "./parts.js";
import { isLoaded, reload } from "./route.js";
import { resume, session, signIn } from "./session.js";

/** From a press until its dialog closes. A double click must not ask twice. */
let asking = false;

/** A filter that was just changed leaves the earlier rows on the page for a moment, and those are not what is meant. */
const button = (text, click) =>
  plainButton(text, () => {
    if (!isLoaded()) {
      toast("The page was still loading. Look again, then press it.");
    } else if (!asking) {
      asking = true;
      click()
        .catch((failure) => toast(failure.message))
        .finally(() => {
          asking = false;
        });
    }
  });

/** `select` is as in the API, and `what` says it in words. `collections` are those of the granules, where that is known. */
export function granuleButtons(select, what, options = {}) {
  const { held = true, unheld = true, pinned = true, copies = true, collections } = options;
  const filter = select.where && select.where !== "true" ? html`<p><code>${select.where}</code></p>` : nothing;
  const change = (verb, subject, dialog) => confirmChange(verb, subject, { ...dialog, body: [dialog.body, filter] });
  const granules = (verb, values) => post(`granules/${verb}`, { select, ...values });
  const populate = () =>
    change("Populate", what, {
      body: html`<p>Brings the blobs to the first tier, ahead of all else on the link, and keeps them there for a while.</p>
        ${field("Lease", html`<input name="lease" value="24h" required>`)}`,
      act: (values) => granules("populate", values),
      say: (done) =>
        html`Asked to populate ${count(done.granules, "granule")}, ${size(done.size_bytes)}: ${follow(done)}`,
    });
  const move = async () => {
    const { tiers } = await get("workflow");
    await change("Move", what, {
      body: html`<p>Puts the blobs in a tier, and pins them there against its policy.</p>
        ${field("To tier", html`<select name="to">${tiers.map(({ name }) => html`<option value=${name}>${name}</option>`)}</select>`)}`,
      act: (values) => granules("move", values),
      say: (done) => html`Asked to move ${count(done.granules, "granule")} to ${done.tier}: ${follow(done)}`,
    });
  };
  const reprocess = async () =>
    change("Reprocess", what, {
      body: reprocessChoices(await get("workflow"), collections),
      act: ({ stale, reroute, named = "", ...ticked }) =>
        granules("reprocess", {
          filters: [...Object.values(ticked), ...named.split(/[\s,]+/).filter(Boolean)],
          stale: Boolean(stale),
          reroute: Boolean(reroute),
        }),
      say: (done) =>
        done.operation_id
          ? html`Asked to reprocess ${count(done.granules, "granule")}${done.up_to_date ? `, leaving out ${count(done.up_to_date, "granule")} with nothing stale` : ""}: ${follow(done)}`
          : `Nothing is stale among ${count(done.up_to_date, "granule")}.`,
    });
  const hold = () =>
    change("Hold", what, {
      body: html`<p>No rule deletes a granule that is held.</p>${field("Reason", html`<input name="reason">`)}`,
      act: ({ reason }) => granules("hold", { reason: reason || null }),
      say: (done) => `Held ${count(done.held + done.already_held, "granule")}.`,
    });
  const unhold = () =>
    change("Unhold", what, {
      body: html`<p>Ends every hold. What is due rolls off with the next execution.</p>`,
      act: () => granules("unhold"),
      say: (done) => `Ended the holds on ${count(done.released, "granule")}.`,
    });
  const unpin = () =>
    change("Unpin", what, {
      body: html`<p>The tiers' policies apply again.</p>`,
      act: () => granules("unpin"),
      say: (done) => `Unpinned ${count(done.released, "granule")}.`,
    });
  return [
    copies ? [button("Populate", populate), button("Move", move), button("Reprocess", reprocess)] : nothing,
    unheld ? button("Hold", hold) : nothing,
    held ? button("Unhold", unhold) : nothing,
    pinned ? button("Unpin", unpin) : nothing,
  ];
}

/** Only a site knows the filters of a collection that it mirrors here, so those are asked for by name. */
function reprocessChoices(workflow, collections) {
  const is = (spec, name) => [spec.name, collectionOf({ collection: spec.name, version: spec.version })].includes(name);
  const specs = workflow.collections.filter((spec) => collections?.some((name) => is(spec, name)) ?? true);
  const ids = [...new Set(specs.flatMap((spec) => spec.filters.map((filter) => filter.id)))];
  const foreign = collections?.some((name) => !specs.some((spec) => is(spec, name))) ?? ids.length === 0;
  const tick = (name, value, label) =>
    html`<label class="tick"><input type="checkbox" name=${name} value=${value}><span>${label}</span></label>`;
  return html`<p>Runs filters again on the stored blobs, behind live work. The earlier results are kept.</p>
    ${ids.length ? html`<fieldset><legend>Filters to run, each with all that come after it</legend>${ids.map((id) => tick(`filter ${id}`, id, html`<code>${id}</code>`))}</fieldset>` : nothing}
    ${foreign ? field("Filters at a site, by their ids", html`<input name="named">`) : nothing}
    ${ids.length ? tick("stale", "on", html`Only what is stale <span class="quiet">Results that are missing, or were made by other code, options or models. With no filter ticked, it goes for all.</span>`) : nothing}
    ${tick("reroute", "on", html`Apply the routes anew <span class="quiet">This may move granules to another tier.</span>`)}`;
}

export function operationButtons(operation) {
  const { kind, status, operation_id: id } = operation;
  const what = `${kind} ${id.slice(0, 8)}`;
  const byRule = kind === "rolloff" || kind === "transform";
  const deletes = byRule || kind === "delete";
  const verb = kind === "transform" ? "Puts reduced versions in the place of" : "Deletes";
  const approve = () =>
    confirmChange("Approve", what, {
      body: [
        operation.needs_approval ? notice("warn", operation.reason) : nothing,
        html`<p>${verb} ${count(operation.identified ?? 0, "granule")} of ${operation.collection ?? "several collections"}
          now, except what is held or leased. This cannot be undone.</p>`,
      ],
      act: () => post(`operations/${encodeURIComponent(id)}/approve`),
      say: () => `Approved ${what}.`,
    });
  const cancel = () =>
    confirmChange("Cancel", what, {
      confirm: `Cancel the ${kind === "reprocess" ? "reprocessing" : kind}`,
      body: html`<p>${byRule ? "Its granules get a hold, so that the next execution leaves them." : "What is unfinished stays as it is."}</p>`,
      act: () => post(`operations/${encodeURIComponent(id)}/cancel`),
      say: (done) => done.message,
    });
  const cancellable = byRule ? status === "waiting" : kind !== "redrive" && !operation.ended_at;
  return [
    deletes && status === "waiting" && operation.waiting_since ? button("Approve", approve) : nothing,
    cancellable ? button("Cancel", cancel) : nothing,
  ];
}

/** A lease covers all granules of its populate, so only a page that knows their number can release it. */
export function leaseButtons(id, granules) {
  const what = `lease ${id.slice(0, 8)}`;
  const extend = () =>
    confirmChange("Extend", what, {
      body: field("By", html`<input name="by" value="1d" required>`),
      act: (values) => post(`leases/${encodeURIComponent(id)}/extend`, values),
      say: ({ lease }) => `Extended the ${what}${lease.expires_at ? ` to ${timeText(lease.expires_at)}` : ""}.`,
    });
  const release = () =>
    confirmChange("Release", what, {
      body: html`<p>The copies that were made for its ${count(granules, "granule")} are deleted. Each granule stays in its own tier.</p>`,
      act: () => post(`leases/${encodeURIComponent(id)}/release`),
      say: () => `Released the ${what}.`,
    });
  return [button("Extend", extend), granules ? button("Release", release) : nothing];
}

export const redriveButton = (text, select, what) =>
  button(text, () =>
    confirmChange("Redrive", what, {
      body: html`<p>The job reads the input again, or runs the filter that failed. What still fails becomes a new reject.</p>`,
      act: () => post("rejects/redrive", select),
      say: (done) =>
        html`Asked to redrive ${count(done.count, "input")}: ${follow(done)}${done.reprocessing_id && done.reprocessing_id !== done.operation_id ? html` and ${operationLink(done.reprocessing_id)}` : nothing}`,
    }),
  );

export const rolloffButton = (collection) =>
  button("Run now", () =>
    confirmChange("Run", `the roll-off of ${collection}`, {
      body: html`<p>One execution, which deletes or reduces what is due. It waits and meets the brake like any other.</p>`,
      act: () => post("rolloff/run", { collection }),
      say: (done) => html`Asked for a roll-off: ${follow(done)}`,
    }),
  );

/** Each pause of deletions, and the button that ends them. */
export const pauses = (paused) =>
  paused.length === 0
    ? nothing
    : html`${paused.map((sentence) => notice("warn", sentence))}
      <p>${button("Resume deletions", () =>
        confirmChange("Resume", "deletions", {
          body: html`<p>Rules delete and transform again. Go on only if the time is right and no hold is missing.</p>`,
          act: () => post("rolloff/resume", {}),
          say: () =>
            "Rules delete again. Each execution that was waiting begins its wait again, unless you approve it.",
        }),
      )}</p>`;

const AT_ONCE = ["Hold", "Unhold", "Cancel", "Extend", "Unpin"];

const follow = (done) => html`operation ${operationLink(done.operation_id)}`;

async function confirmChange(verb, what, { body, confirm = verb, act, say }) {
  await resume();
  if (!session.may_change && !((await signIn()) && session.may_change)) {
    return;
  }

  await ask({
    title: `${verb} ${what}`,
    body: [
      body,
      session.job_running || AT_ONCE.includes(verb)
        ? nothing
        : notice("warn", "No job is running, so this waits for the next run."),
    ],
    confirm,
    async act(values) {
      const done = await act(values);
      reload();
      if (caveats(done).length === 0) {
        toast(say(done));
      } else {
        ask({
          title: "Done, but not for all",
          body: [html`<p>${say(done)}</p>`, caveats(done).map((text) => notice("warn", text))],
        });
      }
    },
  });
}

/** A toast goes away, so what a user must not miss gets a dialog. */
function caveats(done) {
  const granules = (amount) => count(amount, "granule");
  return [
    done.too_late_count &&
      `This came too late, or may have, for ${granules(done.too_late_count)} whose deletion was ordered already: ${done.too_late
        .slice(0, 10)
        .map((late) => late.granule_id)
        .join(", ")}`,
    done.unreached_sites?.length &&
      `The hold has not reached ${done.unreached_sites.join(" and ")} yet. Until it does, the rules there may still delete.`,
    done.may_be_too_late &&
      "This may come too late: the job has ordered the deletion meanwhile, or its site is out of reach.",
    done.exposed_count &&
      `A surplus copy or an older revision of ${granules(done.exposed_count)} was being deleted, and may still go.`,
    done.referenced_count && `Left out: ${granules(done.referenced_count)} whose files are at the provider only.`,
    done.without_filter && `Left out: ${granules(done.without_filter)} with no such filter, or with no stored files.`,
    done.kept_for_now && `A hold or a lease keeps the present copy of ${granules(done.kept_for_now)} as well.`,
  ].filter(Boolean);
}
