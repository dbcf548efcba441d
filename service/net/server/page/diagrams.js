// A subprocess's figures, and its diagrams a page at a time.
import { ask } from "./api.js";
import { Panel, byId, grouped, html, isUsable, setUsable, svg } from "./dom.js";

const ON_A_PAGE = 6;
const SHAPES = new Set(["svg", "title", "g", "path", "circle", "text", "tspan"]);
const panel = new Panel("diagrams");
let subprocess = null;
let first = 1;

/** The server escapes a model's names. Should that ever fail, only shapes and text get through. */
function copyShapes(node) {
  if (!SHAPES.has(node.localName)) return node.textContent;
  const attributes = [...node.attributes].filter(({ name }) => !/^(on|xmlns|style|id|class)|href/i.test(name));
  const named = Object.fromEntries(attributes.map(({ name, value }) => [name, value]));
  return svg(node.localName, named, ...[...node.childNodes].map(copyShapes));
}

function figure(diagram) {
  const picture = new DOMParser().parseFromString(diagram.svg, "image/svg+xml").documentElement;
  const caption = html("figcaption", {}, html("b", {}, diagram.number), html("span", {}, `group ${diagram.group}`));
  return html("figure", {}, caption, copyShapes(picture));
}

function showFacts(facts) {
  const fact = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  byId("facts").replaceChildren(...Object.entries({ diagrams: grouped(subprocess.diagrams), ...facts }).map(fact));
}

async function showPage(from, signal) {
  const path = `${subprocess.path}/diagrams?first=${from}&limit=${ON_A_PAGE}`;
  const { total, diagrams } = await ask("GET", path, { signal });
  first = from;
  const last = first + diagrams.length - 1;
  byId("figures").replaceChildren(...diagrams.map(figure));
  byId("shown").textContent = `${grouped(first)} to ${grouped(last)} of ${grouped(total)}`;
  byId("pager").hidden = total <= ON_A_PAGE;
  setUsable(byId("earlier"), first > 1);
  setUsable(byId("later"), last < total);
}

/** For the same subprocess again, the pictures stay until their new groups are known. */
export function showDiagrams(chosen) {
  if (chosen !== subprocess) {
    [subprocess, first] = [chosen, 1];
    byId("name").textContent = chosen.name;
    byId("figures").replaceChildren();
    byId("pager").hidden = true;
    showFacts({});
  }
  panel.run("Drawing…", async (signal) => {
    const summary = await ask("GET", chosen.path, { signal });
    showFacts({
      helicities: grouped(summary.helicities),
      "colour flows": grouped(summary.colour_flows),
      groups: `${grouped(summary.groups.length)}, ${summary.fusion}`,
      currents: grouped(summary.currents),
      operations: grouped(summary.operations),
    });
    await showPage(first, signal);
  });
}

for (const [button, step] of [[byId("earlier"), -ON_A_PAGE], [byId("later"), ON_A_PAGE]]) {
  button.addEventListener("click", () => {
    if (isUsable(button)) panel.run("Drawing…", (signal) => showPage(first + step, signal));
  });
}
