// |M|² at a random point, or at one that is typed in.
import { ask } from "./api.js";
import { Panel, byId, counted, onSubmit } from "./dom.js";

/** Relative to the energy. Momenta that were printed with seven digits pass. */
const TOLERANCE = 1e-5;
const FAULTS = { 1: "An input is not finite.", 2: "The value is not finite: the point may lie on a pole." };
const panel = new Panel("point");
const [text, alphaS, energy] = ["momenta", "alpha-s", "energy"].map(byId);
let subprocess = null;
let drawn = 0;
let squaredMasses = [];

const legs = () => subprocess.incoming.length + subprocess.outgoing.length;
const square = ([e, x, y, z]) => e * e - x * x - y * y - z * z;

function forgetValue() {
  panel.cancel();
  byId("value").textContent = byId("point-warnings").textContent = "";
}

function readMomentum(line, leg) {
  const words = line.split(/[\s,]+/).filter(Boolean);
  const fault = words.find((word) => !Number.isFinite(Number(word)));
  if (fault) throw new Error(`Leg ${leg + 1}: '${fault}' is not a number.`);
  if (words.length !== 4) throw new Error(`Leg ${leg + 1} needs 4 numbers, E, px, py and pz, and has ${words.length}.`);
  return words.map(Number);
}

function readMomenta() {
  const lines = text.value.split("\n").filter((line) => line.trim());
  if (lines.length === legs()) return lines.map(readMomentum);
  throw new Error(`${subprocess.name} has ${legs()} legs, and the point has ${counted(lines.length, "line", "lines")}.`);
}

function doubtsAbout(momenta) {
  const scale = Math.max(...momenta.flat().map(Math.abs));
  const sign = (leg) => (leg < subprocess.incoming.length ? 1 : -1);
  const excess = [0, 1, 2, 3].map((mu) => momenta.reduce((sum, p, leg) => sum + sign(leg) * p[mu], 0));
  const isOffShell = (leg) => Math.abs(square(momenta[leg]) - squaredMasses[leg]) > TOLERANCE * scale ** 2;
  const doubts = [...squaredMasses.keys()].filter(isOffShell).map((leg) => `Leg ${leg + 1} is off its mass shell.`);
  if (excess.some((part) => Math.abs(part) > TOLERANCE * scale)) doubts.push("Momentum is not conserved.");
  return doubts;
}

function drawPoint() {
  forgetValue();
  const query = new URLSearchParams({ first: drawn++, ...(energy.value && { energy: energy.value }) });
  panel.run("", async (signal) => {
    const [momenta] = (await ask("GET", `${subprocess.path}/random-events?${query}`, { signal })).momenta;
    const width = Math.max(...momenta.flat().map((number) => String(number).length));
    text.value = momenta.map((p) => p.map((number) => String(number).padStart(width)).join("  ")).join("\n");
    squaredMasses = momenta.map(square);
  });
}

function evaluate() {
  forgetValue();
  panel.run("Evaluating. The first point waits for the compiler…", async (signal) => {
    const momenta = readMomenta();
    const body = { momenta: [momenta], alpha_s: alphaS.value ? [alphaS.valueAsNumber] : undefined };
    const { warnings } = await ask("POST", `${subprocess.path}/compile`, { body: {}, signal });
    let cause;
    const onWarning = (warning) => (cause = warning.match(/^event 1: (.*)/)?.[1]);
    const { values, status } = await ask("POST", `${subprocess.path}/evaluate`, { body, signal, onWarning });
    byId("point-warnings").textContent = [...doubtsAbout(momenta), ...warnings].join("\n");
    if (status[0] !== 0) throw new Error(cause ?? FAULTS[status[0]] ?? `The event has the status ${status[0]}.`);
    byId("value").textContent = `|M|² = ${values[0].toExponential()}`;
  });
}

export function showPoint(chosen) {
  [subprocess, drawn, squaredMasses] = [chosen, 0, []];
  text.value = energy.value = "";
  // One more for a scroll bar.
  text.rows = legs() + 1;
  drawPoint();
}

onSubmit(byId("draw-point"), drawPoint);
onSubmit(byId("evaluate"), evaluate);
byId("evaluate").addEventListener("input", forgetValue);
