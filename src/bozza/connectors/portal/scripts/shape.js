// Reports the shape of each page and the buttons pressed on it, while a map is learned. No value is ever reported.
(fields, origin) => {
  if (location.origin !== origin || window !== top) return;
  const taxCode = /\b[A-Z]{6}[0-9L-V]{2}[A-Z][0-9L-V]{2}[A-Z][0-9L-V]{3}[A-Z]\b/;
  const buttons = "button, [role=button], input[type=submit], input[type=button]";
  // An id with a run of digits is either generated or somebody's number.
  const byId = (element) => (/^[A-Za-z][\w-]*$/.test(element.id) && !/\d{3}/.test(element.id) ? `#${element.id}` : null);

  function identity() {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !taxCode.test(texts.currentNode.data));
    if (!taxCode.test(texts.currentNode.data ?? "")) return null;
    // The whole header, because the taxpayer acted for may be shown beside the user.
    let holder = texts.currentNode.parentElement;
    holder = holder.closest("header, nav") ?? holder;
    while (!byId(holder) && !holder.matches("header, nav, body")) holder = holder.parentElement;
    return byId(holder) ?? holder.localName;
  }

  const describe = (field) => ({
    name: field.name,
    label: field.getAttribute("aria-label") ?? field.labels?.[0]?.firstChild?.textContent ?? "",
    locked: Boolean(field.readOnly || field.disabled),
  });

  new MutationObserver(() => {
    if (document.body && fields().length) {
      bozzaSawPage({ path: location.pathname, fields: fields().map(describe), identity: identity() });
    }
  }).observe(document, { childList: true, subtree: true });

  // A tick that a save needs is told from one that is data by asking the person.
  const ticked = new Set();
  addEventListener("change", ({ target }) => target.type === "checkbox" && ticked.add(target), true);
  const asTick = (box) => {
    const label = (box.getAttribute("aria-label") ?? box.labels?.[0]?.innerText ?? "").trim();
    const named = box.name ? `[name=${JSON.stringify(box.name)}]` : `role=checkbox[name=${JSON.stringify(label)}]`;
    return { selector: byId(box) ?? named, field: { ...describe(box), label } };
  };

  const pressed = ({ target }) => {
    const control = target.closest(`${buttons}, a[href]`);
    if (!control) return;
    const caption = (control.innerText || control.value || "").trim();
    bozzaSawPress({
      path: location.pathname,
      selector: byId(control) ?? `role=${control.matches(buttons) ? "button" : "link"}[name=${JSON.stringify(caption)}]`,
      caption,
      ticks: [...ticked].filter((box) => box.isConnected && box.checked).map(asTick),
      is_link: !control.matches(buttons),
      in_dialog: Boolean(control.closest("dialog, [role=dialog], [role=alertdialog]")),
    });
  };
  addEventListener("click", pressed, true);
}
