// Changing the theme or the language loses nothing on the page.

const preferences = document.querySelector("#preferences");
const forms = () => [...document.querySelectorAll("main form")];
const controls = (form) => [...form.elements].filter((each) => each.name && !each.matches("button, [type=password], [type=file], [name=csrf]"));
const shape = (form) => `${form.getAttribute("action")} ${controls(form).map((each) => each.name)}`;

// A form that came back with a mistake holds what was typed before.
const touched = new Set(forms().filter((form) => form.querySelector("[aria-invalid]")));
document.addEventListener("input", ({ target }) => touched.add(target.form));

function remember(address) {
  const typed = forms().filter((form) => touched.has(form));
  const state = {
    path: new URL(address, location).pathname,
    // The hidden versions go along, so that what was typed cannot overwrite newer work.
    forms: typed.map((form) => [shape(form), controls(form).map(({ value, checked }) => ({ value, checked }))]),
    open: [...document.querySelectorAll("details")].map((each) => each.open),
    scroll: scrollY,
  };
  sessionStorage.setItem("page", JSON.stringify(state));
}

function restore() {
  const state = JSON.parse(sessionStorage.getItem("page"));
  sessionStorage.removeItem("page");
  if (state?.path !== location.pathname) return;
  document.querySelectorAll("details").forEach((each, index) => (each.open = state.open[index] ?? each.open));
  for (const [wanted, values] of state.forms) {
    const form = forms().find((each) => shape(each) === wanted);
    if (!form) continue;
    controls(form).forEach((each, index) => Object.assign(each, values[index]));
    controls(form).at(-1).dispatchEvent(new Event("input", { bubbles: true }));
  }
  scrollTo(0, state.scroll);
}
// Once the page's other scripts listen.
addEventListener("DOMContentLoaded", restore);

preferences.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, value, parentElement } = event.submitter;
  await fetch("/preferences", { method: "POST", body: new URLSearchParams({ [name]: value }), redirect: "manual" });
  for (const button of parentElement.children) button.ariaPressed = button.value === value;
  if (name === "theme") {
    document.documentElement.dataset.theme = value;
    if (value === "auto") delete document.documentElement.dataset.theme;
  } else if (!document.querySelector("[data-keep]")) {
    // What is shown only once stays, and the language changes from the next page on.
    const answersForm = preferences.elements.next.value.split("?")[0] !== location.pathname || document.querySelector("#error");
    const address = answersForm ? preferences.elements.next.value : location.href;
    remember(address);
    dispatchEvent(new Event("remembered"));
    if (answersForm) location.replace(address);
    else location.reload();
  }
});
