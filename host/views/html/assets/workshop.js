// The server computes and draws everything. This keeps the state, which lives in the address, and asks again.
const byId = (id) => document.getElementById(id);

let state = new URLSearchParams(location.search);
let lastGood = null;
let version = 0; // of the state; an answer to an older one is never refined
let drafting = false;
let rebuild = true;

async function ask(route, query) {
  try {
    return await (await fetch(`api/${route}?${query}`)).json();
  } catch {
    return { error: "The workshop does not answer. Is giveortake serve still running?" };
  }
}

function showError({ error = "", input }) {
  for (const line of document.querySelectorAll("#error, fieldset .error")) line.textContent = "";
  const control = [...byId("controls").children].find((fieldset) => fieldset.name === input);
  (control?.querySelector(".error") ?? byId("error")).textContent = error;
}

function draw(view) {
  const figures = byId("figures");
  const open = new Map([...figures.querySelectorAll("details")].map((details) => [details.dataset.key, details.open]));
  figures.innerHTML = view.html;
  for (const details of figures.querySelectorAll("details")) details.open = open.get(details.dataset.key) ?? details.open;
  figures.dataset.samples = view.samples;
  byId("glance").replaceChildren(...view.glance.map((text) => Object.assign(document.createElement("span"), { textContent: text })));
}

// One draft is in flight at a time, so drafts arrive in order, and a drag skips the positions that it has passed.
async function update() {
  version++;
  document.body.dataset.settled = false;
  if (drafting) return;
  drafting = true;
  let asked, view;
  do {
    asked = version;
    const query = String(state);
    view = await ask("view", `${query}&draft=1`);
    if (!view.error) {
      draw(view);
      lastGood = query;
    }
  } while (asked !== version);
  drafting = false;
  showError(view);
  if (view.error) {
    // The bad value stays in its box, beside its message, but not in the state.
    if (lastGood !== null) state = new URLSearchParams(lastGood);
    document.body.dataset.settled = true;
    return;
  }
  if (rebuild) buildControls(view.controls);
  byId("verdict").replaceChildren();
  await new Promise((resolve) => setTimeout(resolve, 150));
  if (asked === version) await refine(asked);
}

async function refine(asked) {
  const query = String(state);
  history.replaceState(null, "", `?${query}`);
  for (const link of document.querySelectorAll("[data-file]")) link.href = `download/${link.dataset.file}?${query}`;
  const steps = {
    view: (view) => (view.error ? showError(view) : draw(view)),
    check: ({ html = "", error = "" }) => {
      byId("verdict").innerHTML = html;
      byId("claim-error").textContent = error;
    },
    runs: ({ html = "" }) => {
      byId("runs").innerHTML = html;
      byId("all").hidden = !html;
    },
  };
  for (const [route, show] of Object.entries(steps)) {
    let answer;
    do {
      answer = await ask(route, query);
      if (asked !== version) return;
    } while (answer.retry); // a draft from another tab went first
    show(answer);
  }
  document.body.dataset.settled = true;
}

function change(key, value, rebuilding = true) {
  if (value === "") state.delete(key);
  else state.set(key, value);
  rebuild ||= rebuilding;
  update();
}

function buildControl(input) {
  const fieldset = byId("control").content.firstElementChild.cloneNode(true);
  const [low, high, text, pin, reset] = fieldset.querySelectorAll("input, button");
  const key = `set.${input.name}`;
  const { stops } = input;
  fieldset.name = input.name;
  fieldset.querySelector("legend span").textContent = input.label;
  fieldset.querySelector("legend small").textContent = input.unit;
  text.value = input.value;
  pin.checked = high.hidden = input.pinned;
  low.max = high.max = stops.length - 1;
  low.value = input.low;
  high.value = input.high;
  low.ariaLabel = input.pinned ? input.label : `${input.label}, low end`;
  high.ariaLabel = `${input.label}, high end`;
  text.ariaLabel = `${input.label}, as text`;

  const paint = () => {
    for (const [name, slider] of Object.entries({ low, high: input.pinned ? low : high })) {
      fieldset.style.setProperty(`--${name}`, `${(100 * slider.value) / slider.max}%`);
      slider.ariaValueText = stops[slider.value];
    }
  };
  const drag = ({ target }) => {
    if (!input.pinned && +low.value >= +high.value) target.value = target === low ? high.value - 1 : +low.value + 1;
    text.value = input.pinned ? stops[low.value] : `${stops[low.value]} to ${stops[high.value]}`;
    paint();
    change(key, text.value, false);
  };
  paint();
  low.oninput = high.oninput = drag;
  text.onchange = () => change(key, text.value.trim());
  pin.onchange = () => change(key, input.toggled);
  reset.onclick = () => change(key, startOf(state.get("run"))[key] ?? "");
  return fieldset;
}

function buildControls(inputs) {
  const fields = () => [...byId("controls").querySelectorAll("input, button")];
  const focused = fields().indexOf(document.activeElement);
  for (const field of fields()) field.onchange = null; // removing a focused box would fire it
  byId("controls").replaceChildren(...inputs.map(buildControl));
  fields()[focused]?.focus();
  for (const id of menuIds) byId(id).value = state.get(id) ?? "";
  byId("claim").value = state.get("claim") ?? "";
  rebuild = false;
}

const menus = await ask("menus", "");
const { guide } = menus;
const startOf = (run) => guide.new_runs.find(({ name }) => name === run)?.start ?? {};
const menuIds = ["run", ...guide.menus.map(({ folder }) => folder)];
for (const { folder, label, replaces } of guide.menus) {
  const menu = byId("menu").content.firstElementChild.cloneNode(true);
  menu.prepend(`${label} `);
  byId("error").before(menu);
  menu.control.id = folder;
  menu.control.onchange = ({ target }) => {
    for (const name of replaces) state.delete(`set.${name}`);
    change(folder, target.value);
  };
}
for (const id of menuIds) {
  for (const { name, title } of menus[id] ?? []) byId(id).add(new Option(title, name));
}
byId("claim").placeholder = guide.claim_example;
byId("all").firstElementChild.textContent = guide.all_runs.heading;
byId("run").onchange = ({ target }) => {
  state = new URLSearchParams(startOf(target.value));
  change("run", target.value);
};
byId("check").onsubmit = (event) => {
  event.preventDefault();
  change("claim", byId("claim").value.trim(), false);
  byId("verdict").scrollIntoView({ block: "center" });
};
if (!state.has("run")) state.set("run", menus.first);
update();
