// Says who is driving, at the foot of every page. It reads nothing and catches no click.
({ text, colour }) => {
  if (window !== top) return;
  addEventListener("DOMContentLoaded", () => {
    // A translated page has other captions than its map knows, and its text would go to the translator.
    document.head?.append(Object.assign(document.createElement("meta"), { name: "google", content: "notranslate" }));
    document.documentElement.translate = false;
    const banner = Object.assign(document.createElement("bozza-banner"), { textContent: text });
    banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2147483647; pointer-events: none;
      padding: 6px; text-align: center; font: 600 14px system-ui; color: white; background: ${colour}`;
    document.documentElement.append(banner);
  });
}
