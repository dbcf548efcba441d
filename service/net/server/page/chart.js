// The rates of a tuning's trials against their diagrams per group.
import { grouped, svg } from "./dom.js";

const HEIGHT = 280;
const MARGIN = { left: 48, right: 18, top: 30, bottom: 44 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** From zero to at least `most`, in round steps. */
function rateTicks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, k) => k * step);
}

/** One and the measured sizes, as far as their labels have room. */
function sizeTicks(sizes, x) {
  const descending = [...new Set([1, ...sizes])].sort((a, b) => b - a);
  return descending.reduce((kept, size) => (x(kept.at(-1)) - x(size) < 44 ? kept : [...kept, size]), []);
}

export function chart({ trials, winner }, width) {
  const sizes = trials.map((trial) => trial.diagrams_per_group);
  const rates = rateTicks(1.04 * Math.max(...trials.map((trial) => trial.events_per_second)));
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (size) => left + 14 + ((right - left - 28) * Math.log(size)) / Math.log(Math.max(2, ...sizes));
  const y = (rate) => bottom - ((bottom - MARGIN.top) * rate) / rates.at(-1);
  const place = (trial) => ({ cx: x(trial.diagrams_per_group), cy: y(trial.events_per_second) });
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);

  const axes = [
    label("events a second", 0, 12, "start"),
    label("diagrams per group", (left + right) / 2, HEIGHT - 6, "middle"),
    ...rates.map((rate) => svg("line", { x1: left, x2: right, y1: y(rate), y2: y(rate) })),
    ...rates.map((rate) => label(compact.format(rate), left - 8, y(rate) + 4, "end")),
    ...sizeTicks(sizes, x).map((size) => label(grouped(size), x(size), bottom + 18, "middle")),
  ];
  const curves = ["split", "fused"].map((fusion) => {
    const points = trials.filter((trial) => trial.on_curve && trial.fusion === fusion).map(place);
    points.sort((a, b) => a.cx - b.cx);
    return svg("polyline", { class: fusion, points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
  });
  const dots = trials.toSorted((a, b) => a.on_curve - b.on_curve).map((trial) => {
    const title = `${trial.diagrams_per_group} per group, ${trial.fusion}: ${grouped(trial.events_per_second)}/s`;
    const look = trial.on_curve ? { class: trial.fusion, r: 4.5 } : { class: "other", r: 3 };
    return svg("circle", { ...look, ...place(trial) }, svg("title", {}, title));
  });
  if (winner !== undefined) dots.push(svg("circle", { class: "winner", r: 8, ...place(trials[winner]) }));
  const description = "Rate against diagrams per group. The table of all trials has the figures.";
  const frame = { viewBox: `0 0 ${width} ${HEIGHT}`, height: HEIGHT, role: "img", "aria-label": description };
  return svg("svg", frame, ...axes, ...curves, ...dots);
}
