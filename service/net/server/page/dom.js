// Elements are made here, from nodes and text. The page never treats a string as HTML.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const grouped = (number) => Math.round(number).toLocaleString("en");

export const counted = (count, one, many) => `${grouped(count)} ${count === 1 ? one : many}`;

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setUsable(button, isUsable) {
  button.setAttribute("aria-disabled", !isUsable);
}

export const isUsable = (button) => button.getAttribute("aria-disabled") !== "true";

export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (isUsable(form.querySelector("button"))) act();
  });
}

/** A part of the page that shows the progress and the failure of its latest piece of work. */
export class Panel {
  #latest = new AbortController();

  constructor(id) {
    this.status = byId(id).querySelector(".status");
    this.error = byId(id).querySelector(".error");
  }

  cancel() {
    this.#latest.abort();
    this.status.textContent = this.error.textContent = "";
  }

  /** Earlier work is aborted, so that its answer can never show under newer inputs. */
  async run(doing, work) {
    this.cancel();
    const { signal } = (this.#latest = new AbortController());
    this.status.textContent = doing;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.error.textContent = error.message;
    }
    if (!signal.aborted) this.status.textContent = "";
  }
}
