// Plays a chunk's clip, with the boxes of the frame that was last looked at.
import { blobUrl } from "../api.js";
import { html, nothing } from "../lib.js";
import { button } from "../parts.js";
import { redraw } from "../route.js";
import { boxes, cover, hasPerson, labels, standIn } from "./frames.js";

/** A time is rounded on its way here, so a seek aims just past it. */
const MARGIN = 0.005;

let shown = null;
let failed = false;
addEventListener("shown", () => {
  shown = null;
  failed = false;
});

/** `footage` are the copies of the clip that can be read. It opens at the first frame with a person, or with anything. */
export function player(granule, frames, footage, thumbnail) {
  if (!footage.length) {
    return standIn(granule, thumbnail);
  }
  const url = blobUrl(granule, footage[0].blob);
  if (failed) {
    return html`${cover(granule, thumbnail)}
      <p>This browser cannot play the clip's container or codec. <a download href=${url}>Download the clip</a> to watch it in a player such as VLC.</p>`;
  }
  const isOriginal = footage.some((copy) => !copy.transform);
  const seen = frames.filter((frame) => frame.boxes.length);
  const seek = (frame) => {
    if (frame) {
      document.querySelector(".stage video").currentTime = frame.from_second + MARGIN;
    }
  };
  const loaded = ({ target }) => {
    // A browser that lacks the codec may still play the sound.
    if (target.videoWidth) {
      seek(seen.find(hasPerson) ?? seen[0]);
    } else {
      fail();
    }
  };
  const follow = ({ target }) => {
    const now = target.currentTime;
    const frame = seen.findLast((each) => each.from_second <= now + MARGIN && now < each.to_second);
    if (frame?.time !== shown?.frame.time) {
      shown = frame ? { width: target.videoWidth, height: target.videoHeight, frame } : null;
      redraw();
    }
  };
  const now = () => document.querySelector(".stage video").currentTime;
  return html`<div class="stage">
      <video aria-label="Clip ${frames[0].name}" src=${url} controls playsinline
        @loadedmetadata=${loaded} @timeupdate=${follow} @error=${fail}></video>
      ${shown && isOriginal ? boxes(shown) : nothing}
    </div>
    ${isOriginal ? nothing : html`<p class="quiet">This is a reduced version, which the boxes do not fit.</p>`}
    <div class="stepper">
      ${seen.length ? button("Previous sighting", () => seek(seen.findLast((frame) => frame.from_second < now() - 2 * MARGIN))) : nothing}
      ${seen.length ? button("Next sighting", () => seek(seen.find((frame) => frame.from_second > now()))) : nothing}
    </div>
    <div class="row apart"><code class="quiet">${frames[0].name}</code> ${shown ? labels(shown.frame) : nothing}</div>`;
}

function fail() {
  failed = true;
  redraw();
}
