// The fields of the open page with their labels and values, and the text in which to find who is logged in.
(fields, sight, identity) => ({
  ...sight(fields, identity),
  text: document.body?.innerText ?? "",
  fields: fields().map((field) => ({
    name: field.name,
    label: field.getAttribute("aria-label") ?? field.labels?.[0]?.firstChild?.textContent ?? "",
    locked: Boolean(field.readOnly || field.disabled),
  })),
})
