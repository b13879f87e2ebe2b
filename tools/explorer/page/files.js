// Opening and saving.
import { ask } from "./server.js";
import { element, fail, notify, shortZoom, showStatus, showWork } from "./status.js";
import { viewInLink } from "./voyage.js";

/** @typedef {import("./voyage.js").Voyage} Voyage */

// The engine's limit. A picture's scene comes before its pixels, so the rest is not needed.
const MOST_BYTES_SENT = 64 * 2 ** 20;

let saving = new AbortController();

export function stopSaving() {
  saving.abort();
  saving = new AbortController();
}

/**
 * @param {Voyage} voyage
 * @param {Blob | undefined} file
 */
async function open(voyage, file) {
  if (!file) return;
  try {
    voyage.go(await ask("open", file.slice(0, MOST_BYTES_SENT), showWork));
  } catch (error) {
    notify(`${file instanceof File ? file.name : "What you pasted"}: ${/** @type {Error} */ (error).message}`, true);
  }
}

/**
 * @param {Voyage} voyage
 * @param {string} ending
 */
async function save(voyage, ending) {
  const samples = element("saved-samples").value;
  const size = element("saved-size").value;
  const view = { ...(await voyage.settled()), size, samples, adaptive: String(samples !== "1") };
  const link = document.createElement("a");
  link.download = `hadal-${shortZoom(voyage.view.zoom)}.${ending}`;
  /** @type {import("./server.js").Listener} */
  const listener = (message, bytes) => {
    if (message.file) link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    showWork(message);
  };
  await ask("save", { view, ending }, listener, saving.signal);
  link.click();
  URL.revokeObjectURL(link.href);
  showStatus(`Saved ${link.download}`);
}

/** @param {Voyage} voyage */
export function connectFiles(voyage) {
  for (const button of document.querySelectorAll("[data-ending]"))
    button.addEventListener("click", () => save(voyage, button.getAttribute("data-ending") ?? "").catch(fail));
  element("copy-link").onclick = () =>
    navigator.clipboard.writeText(voyage.link).then(() => notify("The link is copied"), fail);

  const chooser = element("file");
  element("choose-file").onclick = () => chooser.click();
  chooser.onchange = () => open(voyage, chooser.files?.[0]).then(() => (chooser.value = ""));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
    });
  }
  addEventListener("drop", (event) => open(voyage, event.dataTransfer?.files[0]));
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (!clipboardData || (target instanceof Element && target.matches("input, textarea"))) return;
    const text = clipboardData.getData("text");
    const view = viewInLink(text.trim());
    view ? voyage.go(view) : open(voyage, clipboardData.files[0] ?? new Blob([text]));
  });
}
