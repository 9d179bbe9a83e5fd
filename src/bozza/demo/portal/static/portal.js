// The practice portal's single page. As in the real one, the form keeps its own state and learns of an edit only
// from a change event, and a failed save shows nothing but a banner.
const app = document.getElementById("app");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (name, text, onclick) => make("button", { id: `${site.ids}-${name}`, onclick }, text);

async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(site.api + path, body && post);
  if (response.status === 401) location.assign("/");
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

const act = (action, rest) => call("", { [site.verb]: action, ...rest });

function link(view, text) {
  const href = `${site.pages}/${view}`;
  const onclick = (event) => {
    event.preventDefault();
    history.pushState(null, "", href);
    show();
  };
  return make("a", { href, onclick }, text);
}

async function quadro(letter) {
  const fields = await call(`/quadro/${letter}`);
  const edits = {};
  const banner = make("p", { role: "alert" });
  const store = async () => {
    dialog.close();
    const answer = await act(site.save, { campi: edits }).catch(() => ({}));
    if (answer.ok) show();
    else banner.textContent = "Salvataggio non effettuato";
  };
  const dialog = make("dialog", {}, make("p", {}, "Salvare le modifiche?"), button("si", "Sì", store));
  const save = button("salva", "Salva", site.careful ? () => dialog.showModal() : store);
  const enable = () => (save.disabled = !Object.keys(edits).length || (site.careful && !read.checked));
  const read = make("input", { type: "checkbox", id: `${site.ids}-letto`, onchange: enable });
  const care = site.careful ? [make("p", {}, make("label", {}, read, " Ho controllato i dati")), dialog] : [];
  enable();
  const inputs = fields.map(({ name, label, value, computed }) => {
    const onchange = ({ target }) => {
      edits[name] = target.value;
      enable();
    };
    const shown = value.length > 4 ? Number(value).toLocaleString("it-IT") : value;
    return make("label", {}, label, make("input", { name, value: shown, readOnly: computed, onchange }));
  });
  return [make("h1", {}, `Quadro ${letter}`), make("div", { className: "fields" }, ...inputs), ...care, save, banner];
}

function printAndSend() {
  const result = make("pre", { role: "status" });
  const dialog = make("dialog");
  const ask = (action, text) => () => {
    const confirm = button("conferma", "Conferma", async () => {
      dialog.close();
      const answer = await act(action).catch(() => null);
      result.textContent = answer ? `Protocollo ${answer.protocollo}` : "Operazione non riuscita";
    });
    dialog.replaceChildren(make("p", {}, `${text}?`), confirm, button("indietro", "Indietro", () => dialog.close()));
    dialog.showModal();
  };
  const print = async () => (result.textContent = (await act("stampa")).righe.join("\n"));
  const download = (name, text) => make("p", {}, make("a", { href: `${site.api}/documenti/${name}` }, text));
  return [
    make("h1", {}, "Calcola, stampa e invia"),
    download("precompilata.pdf", "Scarica la precompilata"),
    download("spese-sanitarie.xlsx", "Scarica tutte le spese sanitarie"),
    button("stampa", "Stampa", print),
    ...Object.entries(site.effects).map(([action, text]) => button(action, text, ask(action, text))),
    result,
    dialog,
  ];
}

async function show() {
  app.replaceChildren();
  const letter = location.pathname.split("/quadro/")[1];
  const [people, view] = await Promise.all([call("/utente"), letter ? quadro(letter) : printAndSend()]);
  const header = make(
    "header",
    {},
    make("strong", {}, "Portale di prova"),
    make("span", { id: `${site.ids}-utente` }, people.join(" per conto di ")),
    button("utenza", "Cambia utenza", () => act("utenza").then(show)),
    make("a", { href: "/esci" }, "Esci"),
  );
  const links = site.quadri.map((each) => link(`quadro/${each}`, `Quadro ${each}`));
  const menu = make("nav", {}, ...links, link("invio", "Calcola, stampa e invia"));
  app.replaceChildren(header, menu, make("main", {}, ...view));
}

addEventListener("popstate", show);
show();
