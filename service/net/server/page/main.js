// Loads a process, and hands the chosen subprocess to the other panels.
import { ask, onToken } from "./api.js";
import { showDiagrams } from "./diagrams.js";
import { Panel, byId, counted, grouped, html, onSubmit } from "./dom.js";
import { showPoint } from "./point.js";
import { showTuning } from "./tuning.js";

const MOST_LISTED = 500;
const panel = new Panel("load");
const [form, typed, model, list, filter] = ["load", "process", "model", "subprocesses", "filter"].map(byId);
let loaded = null;
let chosen = 0;

const isCard = () => /^\s*(generate|import|define|set|add)\s/im.test(typed.value);

function connect() {
  panel.run("", async (signal) => {
    const { version, backend } = await ask("GET", "v1/health", { signal });
    byId("about").textContent = `version ${version}, on the ${backend} back end`;
    const { models } = await ask("GET", "v1/models", { signal });
    const names = models.flatMap(({ name, restrictions }) => [name, ...restrictions.map((r) => `${name}-${r}`)]);
    model.replaceChildren(...names.map((name) => new Option(name, name, false, name === "sm")));
    typed.focus();
  });
}

/** This also stops its tuning. The server drops an idle handle by itself, so a failure does no harm. */
function unload(process) {
  if (process) ask("DELETE", `v1/processes/${process.id}`, { keepalive: true }).catch(() => {});
}

function choose(index) {
  chosen = index;
  const subprocess = { ...loaded.subprocesses[index], path: `v1/processes/${loaded.id}/subprocesses/${index}` };
  showDiagrams(subprocess);
  showPoint(subprocess);
  showTuning(subprocess, () => showDiagrams(subprocess));
}

function listSubprocesses() {
  const wanted = filter.value.trim().replace(/\s+/g, " ");
  const matches = [...loaded.subprocesses.entries()].filter(([, { name }]) => name.includes(wanted));
  const option = ([index, { name, diagrams }]) => html("option", { value: index }, `${name} (${grouped(diagrams)})`);
  list.replaceChildren(...matches.slice(0, MOST_LISTED).map(option));
  list.value = chosen;
  const unlisted = matches.length - list.length;
  byId("unlisted").textContent =
    matches.length === 0 ? "None matches." : unlisted > 0 ? `Filter to see ${grouped(unlisted)} more.` : "";
}

function show(process) {
  unload(loaded);
  loaded = process;
  const count = process.subprocesses.length;
  byId("load-warnings").textContent = process.warnings.join("\n");
  byId("subprocess-count").textContent = counted(count, "subprocess", "subprocesses");
  byId("chooser").hidden = count === 1;
  byId("loaded").hidden = false;
  filter.value = "";
  list.size = Math.min(count, innerWidth < 900 ? 5 : 16);
  choose(0);
  listSubprocesses();
}

function load() {
  const body = isCard() ? { card: typed.value } : { process: typed.value, model: model.value || undefined };
  if (byId("param-card").value.trim()) body.param_card = byId("param-card").value;
  panel.run("Loading…", async (signal) => {
    // Not aborted, since only the answer tells what to unload.
    const process = await ask("POST", "v1/processes", { body });
    (signal.aborted ? unload : show)(process);
  });
}

function fitToText() {
  typed.rows = Math.min(typed.value.split("\n").length, 12);
  model.disabled = isCard();
}

onToken(connect);
onSubmit(form, load);
typed.addEventListener("input", fitToText);
typed.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
for (const example of byId("examples").querySelectorAll("button")) {
  example.addEventListener("click", () => {
    typed.value = example.textContent;
    model.value = "sm";
    fitToText();
    load();
  });
}
filter.addEventListener("input", listSubprocesses);
list.addEventListener("change", () => list.value && choose(Number(list.value)));
addEventListener("pagehide", (event) => event.persisted || unload(loaded));
fitToText();
connect();
