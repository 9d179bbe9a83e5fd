// Says why a page is empty or a link led nowhere. It catches no click, and goes with the page.
({ it, en }) => {
  const notice = document.querySelector("bozza-notice") ?? document.createElement("bozza-notice");
  notice.role = "alert";
  notice.textContent = `${it}\n\n${en}`;
  notice.style.cssText = `position: fixed; inset: 20% 0 auto; z-index: 2147483647; pointer-events: none; display: block;
    max-width: 36rem; margin: auto; padding: 1.5rem; white-space: pre-line; font: 16px/1.4 system-ui;
    color: #222; background: #fff8e6; border: 2px solid #a33b00; border-radius: 8px`;
  document.documentElement.append(notice);
}
