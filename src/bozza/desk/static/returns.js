// A link to a cell or a line opens it. While files are being read, the page follows them.

function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.matches("details")) target.open = true;
}

addEventListener("hashchange", reveal);
reveal();

const POLL_MS = 3000;
let typing = false;
addEventListener("input", () => (typing = true));

async function follow() {
  const reading = document.querySelector("[data-poll]");
  if (!reading) return;
  // The page may be the answer to a form, which reloading would send again.
  const address = location.pathname.match(/^\/returns\/[^/]+/)[0];
  const response = document.hidden || typing ? null : await fetch(address).catch(() => null);
  const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  if (page && !typing && page.querySelector("[data-poll]")?.textContent !== reading.textContent) {
    return location.replace(address);
  }
  setTimeout(follow, POLL_MS);
}
setTimeout(follow, POLL_MS);
