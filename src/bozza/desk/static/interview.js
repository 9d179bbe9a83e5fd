// A blank that follows from a choice is put away, and not sent, once another is chosen.

const form = document.querySelector(".blank").closest("form");

function follow() {
  for (const blank of form.querySelectorAll("[data-if]")) {
    blank.hidden = !blank.dataset.among.split(" ").includes(form.elements[`fact.${blank.dataset.if}`].value);
    for (const input of blank.querySelectorAll("input")) input.disabled = blank.hidden;
  }
}

form.addEventListener("change", follow);
follow();
