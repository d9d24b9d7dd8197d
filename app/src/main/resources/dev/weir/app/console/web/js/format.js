// Figures and times, in the reader's own language and zone.
import { html } from "./lib.js";

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const TIME_IN_A_SENTENCE = /(?<= )\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z(?=$|[ .,;:)])/g;

export const zone = DATE_AND_TIME.resolvedOptions().timeZone;

export const timeText = (iso) => DATE_AND_TIME.format(new Date(iso));

/** The zone's name as of that time is in the tooltip, for the hour that repeats when the clocks go back. */
export const time = (iso) =>
  iso &&
  html`<time datetime=${iso} title=${new Date(iso).toLocaleString(undefined, { timeZoneName: "long" })}>${timeText(iso)}</time>`;

/** Weir's own sentences name times in UTC. */
export const sentence = (text) =>
  text?.replace(TIME_IN_A_SENTENCE, timeText).replace(/^./, (first) => first.toUpperCase());

/** As an input of type datetime-local holds it. */
export function inputTime(iso) {
  const date = new Date(iso);
  return Number.isNaN(date.getTime())
    ? ""
    : new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export const number = (value) => value?.toLocaleString();

/** A small share is not shown as none. */
export const percent = (value) => (value > 0 && value < 1 ? "under 1%" : `${number(Math.round(value))}%`);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const sum = (rows, of) => rows.reduce((total, row) => total + of(row), 0);

export const words = (code) => code.replaceAll("_", " ");

export const collectionOf = (row) => `${row.collection}/${row.version}`;

export function size(bytes) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })}\u00a0${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** In its two largest units, as the commands write it. */
export function duration(seconds) {
  const whole = Math.round(Math.abs(seconds));
  const parts = [
    [Math.floor(whole / 86400), "d"],
    [Math.floor(whole / 3600) % 24, "h"],
    [Math.floor(whole / 60) % 60, "m"],
    [whole % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  const shown = parts.slice(first, first + 2).filter(([amount]) => amount > 0);
  return first < 0 ? "0s" : (seconds < 0 ? "-" : "") + shown.map((part) => part.join("")).join(" ");
}

export const hours = (value) => (value == null ? "–" : duration(value * 3600));
