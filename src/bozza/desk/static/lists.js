// Parts of a page marked `data-live` follow the search box, and the reading of new papers.

const POLL_MS = 1500;
let newest = 0;

export async function refresh(address = location.href) {
  const mine = ++newest;
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine !== newest) return;
  const parts = [...document.querySelectorAll("[data-live]")].map((part) => [part, page.getElementById(part.id)]);
  if (parts.some(([, fresh]) => !fresh)) return location.replace(response.url);
  const focused = document.activeElement.id;
  // A box's value holds the proposal's version, so one that changed meanwhile loses its tick.
  const ticked = new Set(boxes().filter((box) => box.checked).map((box) => box.value));
  for (const [part, fresh] of parts) part.replaceWith(fresh);
  for (const box of boxes()) box.checked = ticked.has(box.value);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  showSelection();
}

async function poll() {
  // If the server is away for a moment, the next round tries again.
  if (document.querySelector("[data-poll]") && !document.hidden) await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);

const filters = document.querySelector("[data-filters]");
let pause;
filters?.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(() => {
    history.replaceState(null, "", `?${new URLSearchParams([...new FormData(filters)].filter(([, value]) => value))}`);
    refresh();
  }, 120);
});

function boxes() {
  return [...document.querySelectorAll("[name=proposal][type=checkbox]")];
}

function showSelection() {
  const button = document.querySelector("[data-selected]");
  if (!button) return;
  const count = boxes().filter((box) => box.checked).length;
  button.disabled = !count;
  Object.assign(button.querySelector(".count"), { hidden: !count, textContent: count });
  const all = document.querySelector("[data-all]");
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) for (const box of boxes()) box.checked = target.checked;
  showSelection();
});
showSelection();

document.querySelector("[list=suggestions]")?.addEventListener("input", async ({ target }) => {
  const typed = target.value;
  const labels = await (await fetch(`/clients/suggestions?${new URLSearchParams({ q: typed })}`)).json();
  if (typed === target.value) target.list.replaceChildren(...labels.map((label) => new Option(label)));
});
