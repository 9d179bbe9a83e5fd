// Ties each value to its place on the page.

const sheets = document.querySelector(".sheets");
const form = document.querySelector("#values");
const named = (within, name) => within.querySelector(`[data-field="${CSS.escape(name)}"]`);

function reveal(outline) {
  if (!outline) return;
  const [box, frame] = [outline, sheets].map((each) => each.getBoundingClientRect());
  const across = box.left < frame.left || box.right > frame.right;
  const down = box.top < frame.top || box.bottom > frame.bottom;
  sheets.scrollBy(across ? box.left - frame.left - frame.width / 2 : 0, down ? box.top - frame.top - frame.height / 2 : 0);
}

form.addEventListener("focusin", ({ target }) => {
  const name = target.closest(".value")?.querySelector("[data-field]")?.dataset.field;
  for (const outline of sheets.querySelectorAll("[data-field]")) outline.classList.toggle("current", outline.dataset.field === name);
  reveal(sheets.querySelector(".current"));
});
sheets.addEventListener("click", ({ target }) => target.dataset.field && named(form, target.dataset.field)?.focus());

const asked = sheets.querySelector(".current");
reveal(asked ?? sheets.querySelector(".doubt"));
if (asked) named(form, asked.dataset.field)?.focus();

document.querySelector("#zoom")?.addEventListener("click", ({ currentTarget }) => {
  currentTarget.setAttribute("aria-pressed", sheets.classList.toggle("zoomed"));
  reveal(sheets.querySelector(".current"));
});

// Moving on to the next paper must not drop a correction unnoticed.
let unsaved = false;
form.addEventListener("input", ({ target }) => (unsaved ||= Boolean(target.name)));
document.addEventListener("submit", (event) => (unsaved &&= event.defaultPrevented));
addEventListener("remembered", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat) document.querySelector("#accept")?.click();
});

document.querySelector("#find-field")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of target.parentElement.querySelectorAll(".value")) {
    const label = row.querySelector("label").textContent.toLowerCase();
    row.hidden = !words.every((word) => label.includes(word));
  }
});

// What was typed but not saved goes along when the kind is changed, or the paper is unlocked or sent back.
for (const other of document.querySelectorAll(".panel form:not(#values)")) {
  other.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of new FormData(form)) if (!formData.has(name)) formData.set(name, value);
  });
}
