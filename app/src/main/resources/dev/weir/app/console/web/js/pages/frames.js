// Steps through a chunk's frames, with their boxes.
import { blobUrl } from "../api.js";
import { time } from "../format.js";
import { html, nothing, svg } from "../lib.js";
import { badge, button, picture } from "../parts.js";
import { redraw } from "../route.js";

let position = null;
let pixels = null;
addEventListener("shown", () => {
  position = null;
  pixels = null;
});

export const hasPerson = (frame) => frame.boxes.some((box) => box.label === "person");
const caption = (box) => `${box.label} ${Math.round(box.confidence * 100)}%`;

/** `footage` are the copies of the frames that can be read. It opens at the first frame with a person, or with anything. */
export function viewer(granule, frames, footage, thumbnail) {
  position ??= [frames.findIndex(hasPerson), frames.findIndex((each) => each.boxes.length), 0].find(
    (index) => index >= 0,
  );
  const frame = frames[position];
  const step = (to) => {
    position = Math.max(0, Math.min(frames.length - 1, to));
    redraw();
  };
  return html`${
    footage.length
      ? stage(
          granule,
          frame,
          footage.some((copy) => !copy.transform),
        )
      : standIn(granule, thumbnail)
  }
    <div class="stepper">
      ${button("Previous", () => step(position - 1))}
      <input type="range" aria-label="Frame" max=${frames.length - 1} .valueAsNumber=${position} @input=${(event) => step(event.target.valueAsNumber)}>
      ${button("Next", () => step(position + 1))}
    </div>
    <div class="row apart">
      <span>${position + 1} of ${frames.length} · ${time(frame.time)} · <code class="quiet">${frame.name}</code></span>
      ${labels(frame)}
    </div>`;
}

export const labels = (frame) =>
  html`<span class="row">${frame.boxes.map((box) => badge(caption(box), box.label === "person" ? "warn" : "info"))}</span>`;

function stage(granule, frame, isOriginal) {
  const loaded = ({ target }) => {
    pixels = { width: target.naturalWidth, height: target.naturalHeight, frame };
    redraw();
  };
  return html`<div class="stage">
      <img alt="Frame ${frame.name}" src=${blobUrl(granule, "frames.tar", frame.name)} @load=${loaded}>
      ${pixels && isOriginal ? boxes(pixels) : nothing}
    </div>
    ${isOriginal ? nothing : html`<p class="quiet">This is a reduced version, which the boxes do not fit.</p>`}`;
}

/** Those of the frame that is on the screen, which lags the slider while the next one loads. */
export function boxes({ width, height, frame }) {
  const type = width / 42;
  const shape = (box) =>
    svg`<g class=${box.label === "person" ? "person" : ""}>
      <rect x=${box.x} y=${box.y} width=${box.width} height=${box.height}></rect>
      <text x=${box.x} y=${Math.max(type, box.y - type / 3)} font-size=${type}>${caption(box)}</text>
    </g>`;
  return html`<svg aria-hidden="true" viewBox="0 0 ${width} ${height}">${frame.boxes.map(shape)}</svg>`;
}

/** `blob` is the name of the granule's picture, if it has one. */
export const cover = (granule, blob) =>
  picture(blob && blobUrl(granule, blob), "Thumbnail", (image) => html`<div class="stage">${image}</div>`);

export const standIn = (granule, thumbnail) =>
  html`${cover(granule, thumbnail)}
    <p class="quiet">${granule.tier ? `The frames are in ${granule.tier}. Populate the granule to see and download them.` : "Weir has no copy of the frames."}</p>`;
