// Keys that work anywhere outside a box. They are also what a presenter's remote sends: Page Up and Page Down.

const press = (id) => () => byId(id)?.click();
const stepBy = (change) => () => stepButtons[state.step + change]?.click();

const KEYS = {
  PageUp: stepBy(-1),
  PageDown: stepBy(1),
  w: () => neuronLines[(state.chosen ?? inputCount) - inputCount]?.fields[0].focus(),
  r: () => byId("table-window").focus(),
  b: press("next-broken"),
  t: press("tick"),
  "+": press("zoom-in"),
  "=": press("zoom-in"),
  "-": press("zoom-out"),
  0: press("zoom-fit"),
  ...Object.fromEntries(stepButtons.map((button, at) => [at + 1, () => button.click()])),
};

byId("last-step").textContent = stepButtons.length;
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
