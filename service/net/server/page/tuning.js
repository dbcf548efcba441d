// Runs a tuning and shows its trials as they come, or sets the diagrams per group by hand.
import { ask } from "./api.js";
import { chart } from "./chart.js";
import { Panel, byId, counted, grouped, html, onSubmit, setUsable } from "./dom.js";

const POLL_MILLISECONDS = 400;
const COLUMNS = {
  "events a second": (trial) => grouped(trial.events_per_second),
  "diagrams per group": (trial) => trial.diagrams_per_group,
  fusion: (trial) => trial.fusion,
  unrolled: (trial) => (trial.unrolled ? "yes" : "no"),
  "colour sum": (trial) => trial.kernel.colour_sum,
  graphs: (trial) => trial.kernel.graphs && "yes",
};
const panel = new Panel("tuning");
const [tuneButton, regroupButton] = ["tune", "regroup"].map((id) => byId(id).querySelector("button"));
/** The paths of the subprocesses that have a tuning to show. */
const tuned = new Set();
let path = "";
let onNewSchedule = null;
let shown = { trials: [] };

function drawChart() {
  if (shown.trials.length > 0) byId("chart").replaceChildren(chart(shown, byId("chart").clientWidth));
}

/** A column for each further count of a schedule. */
function knobColumns(trial) {
  const keys = Object.keys(trial?.schedule ?? {}).filter((key) => typeof trial[key] === "number");
  return Object.fromEntries(keys.map((key) => [key.replaceAll("_", " "), (each) => each[key]]));
}

function drawTable({ trials, winner }) {
  const columns = Object.entries({ ...COLUMNS, ...knobColumns(trials[0]) }).filter(([, cell]) => trials.some(cell));
  const row = (trial, index) =>
    html("tr", index === winner ? { class: "winner" } : {}, ...columns.map(([, cell]) => html("td", {}, cell(trial) || "–")));
  const head = html("tr", {}, ...columns.map(([name]) => html("th", { scope: "col" }, name)));
  byId("trial-table").replaceChildren(html("thead", {}, head), html("tbody", {}, ...trials.map(row)));
}

function verdict({ state, trials, winner, complete }) {
  if (state !== "done") return "";
  const { events_per_second: rate, diagrams_per_group: size, fusion } = trials[winner];
  const hasCurve = trials.some((trial) => trial.diagrams_per_group !== size);
  const gain = (rate / trials[0].events_per_second).toFixed(2);
  return [
    `Now in use: ${counted(size, "diagram", "diagrams")} per group, ${fusion}, at ${grouped(rate)} events a second.`,
    winner === 0 ? "No trial was clearly faster than the untuned kernel." : `That is ${gain} times the untuned rate.`,
    complete ? "" : `${hasCurve ? "A further trial" : "Another group size"} would have taken longer than the time that was left.`,
  ].join(" ");
}

function setRunning(isRunning) {
  if (!isRunning && document.activeElement === byId("stop")) tuneButton.focus();
  byId("stop").hidden = !isRunning;
  for (const button of [tuneButton, regroupButton]) setUsable(button, !isRunning);
}

function show(tuning) {
  shown = tuning;
  setRunning(tuning.state === "running");
  byId("trials").hidden = tuning.trials.length === 0;
  byId("verdict").textContent = verdict(tuning);
  drawChart();
  drawTable(tuning);
}

/** Shows the subprocess's tuning until it ends, once `started` has resolved. */
function follow(started) {
  setRunning(true);
  panel.run("Tuning…", async (signal) => {
    const poll = () => ask("GET", `${path}/tuning`, { signal });
    try {
      await started;
      for (show(await poll()); shown.state === "running"; show(await poll())) {
        const progress = `Tuning: ${counted(shown.trials.length, "trial", "trials")} so far…`;
        if (panel.status.textContent !== progress) panel.status.textContent = progress;
        await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
      }
    } finally {
      if (!signal.aborted) setRunning(false);
    }
    if (shown.error) throw new Error(shown.error);
    onNewSchedule();
  });
}

function tune() {
  const [own, body] = [path, { seconds: byId("seconds").valueAsNumber }];
  byId("verdict").textContent = "";
  // Never aborted, since the tuning goes on while another subprocess is shown.
  follow(ask("POST", `${own}/tuning`, { body }).then(() => tuned.add(own)));
}

function regroup() {
  const body = { diagrams_per_group: byId("group-size").valueAsNumber || 0 };
  panel.run("Compiling…", async (signal) => {
    const { groups } = await ask("PUT", `${path}/schedule`, { body, signal });
    tuned.delete(path);
    byId("verdict").textContent = `Now in use: ${counted(groups.length, "group", "groups")}, set by hand.`;
    onNewSchedule();
  });
}

export function showTuning(subprocess, whenScheduleChanges) {
  [path, onNewSchedule] = [subprocess.path, whenScheduleChanges];
  panel.cancel();
  show({ trials: [] });
  byId("group-size").value = "";
  if (tuned.has(path)) follow();
}

onSubmit(byId("tune"), tune);
onSubmit(byId("regroup"), regroup);
byId("stop").addEventListener("click", () =>
  ask("DELETE", `${path}/tuning`).catch((error) => (panel.error.textContent = error.message)),
);
addEventListener("resize", drawChart);
