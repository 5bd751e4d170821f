// The controls, the truth table and the arithmetic. Names only ever go into the page as text.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);
const inputCount = content.inputs.length;
const signalNames = [...content.inputs, ...content.neurons.map((neuron) => neuron.name)];

const gates = content.gates.map(makeGate);
const compiled = content.neurons.map((neuron) => new Neuron(neuron));
const edited = content.neurons.map((neuron) => new Neuron(neuron));
const state = { step: 0, bits: Array(inputCount).fill(0), chosen: null };

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  element.textContent = text;
  return element;
}

function addButton(parent, text, onClick) {
  const button = add(parent, "button", "", text);
  button.type = "button";
  button.addEventListener("click", onClick);
  return button;
}

function selectOnFirstClick(field) {
  field.addEventListener("mousedown", (event) => {
    if (field === document.activeElement) return;
    event.preventDefault(); // or the click would place a caret in what the focus has just selected
    field.focus();
  });
}

function reveal(element, frame) {
  const margin = 2 * element.offsetHeight;
  const lowest = element.offsetTop + margin - frame.clientHeight;
  frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), element.offsetTop - margin);
}

function outputsOf(parts, bits) {
  const values = signalValues(parts, bits);
  return (parts === gates ? content.gateOutputSignals : content.outputSignals).map((signal) => values[signal]);
}

const isWrong = (bit, wanted) => wanted !== "-" && String(bit) !== wanted;
const outputText = (bit, wanted) => (isWrong(bit, wanted) ? `${bit} ✗ not ${wanted}` : String(bit));

// ---- Steps and the figure

// Every value on the page comes from what the figure shows, so that none can contradict it.
const shownParts = () => ({ circuit: gates, gates: compiled })[content.steps[state.step].view] ?? edited;
const shownOutputs = (bits) => outputsOf(shownParts(), bits);
const figures = [];
const explanations = content.steps.map((step) => add(byId("explanations"), "p", "", step.explanation));

const stepButtons = content.steps.map(({ view }, index) => {
  const button = addButton(byId("steps"), `${index + 1}. `, () => showStep(index));
  add(button, "span", "", view[0].toUpperCase() + view.slice(1));
  button.setAttribute("aria-label", button.textContent);
  return button;
});

byId("steps").addEventListener("keydown", (event) => {
  const next = state.step + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN);
  stepButtons[next]?.focus();
  stepButtons[next]?.click();
});

function showStep(index) {
  const step = content.steps[index];
  state.step = index;
  figures[index] ??= new Figure(step, content, shownParts(), { onInput: flip, onNumber: editInPlace });
  byId("figure").replaceChildren(figures[index].svg);
  stepButtons.forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  explanations.forEach((text, at) => text.classList.toggle("shown", at === index));
  showEdits();
}

const flip = (signal) => showRow(state.bits.map((bit, at) => (at === signal ? 1 - bit : bit)));

// ---- The truth table. Where it is only a sample, each row that the reader visits joins it.

const isSample = content.table.wanted === null;
const rows = new Map();

function currentRow() {
  const key = state.bits.join("");
  if (!rows.has(key)) {
    addRow(key);
    showTable();
  }
  return rows.get(key);
}

function addCells(line, tag, inputTexts, outputTexts) {
  for (const text of inputTexts) add(line, tag, "", text);
  return outputTexts.map((text, at) => add(line, tag, at ? "" : "first-output", text));
}

function addRow(key, wanted) {
  const bits = [...key].map(Number);
  const line = add(byId("table").tBodies[0], "tr");
  line.addEventListener("click", () => showRow(bits));
  wanted ??= outputsOf(compiled, bits).join("");
  rows.set(key, { bits, wanted, line, cells: addCells(line, "td", [...key], [...wanted]) });
}

// Gives whether the row is broken.
function showOutputCells(line, cells, found, wanted) {
  found.forEach((bit, at) => {
    cells[at].textContent = wanted[at] === "-" ? `(${bit})` : isWrong(bit, wanted[at]) ? `${bit} ✗` : bit;
    cells[at].classList.toggle("wrong", isWrong(bit, wanted[at]));
  });
  return line.classList.toggle("broken", found.some((bit, at) => isWrong(bit, wanted[at])));
}

function showTable() {
  let broken = 0;
  for (const { bits, wanted, line, cells } of rows.values()) broken += showOutputCells(line, cells, shownOutputs(bits), wanted);
  const scope = isSample ? `${rows.size} sampled rows` : `${rows.size} rows`;
  const notes = [
    broken ? `${broken} of ${scope} ${broken === 1 ? "is" : "are"} broken.` : `All ${scope} are right.`,
    isSample ? `The other rows of 2^${inputCount} are not checked here.` : "",
    content.table.wanted?.some((row) => row.includes("-")) ? "A value in brackets does not matter." : "",
  ];
  byId("verdict").textContent = notes.filter(Boolean).join(" ");
  byId("verdict").classList.toggle("wrong", broken > 0);
  byId("next-broken").disabled = broken === 0;
}

function showRow(bits) {
  currentRow().line.removeAttribute("aria-current");
  state.bits = bits;
  currentRow().line.setAttribute("aria-current", "true");
  reveal(currentRow().line, byId("table-window"));
  showValues();
}

function showNextBroken() {
  const all = [...rows.values()];
  const after = all.indexOf(currentRow()) + 1;
  const row = [...all.slice(after), ...all.slice(0, after)].find(({ line }) => line.classList.contains("broken"));
  showRow(row.bits);
  for (const part of [byId("table-window"), row.line.querySelector(".wrong")]) part.scrollIntoView({ block: "nearest" });
}

byId("next-broken").addEventListener("click", showNextBroken);
byId("table-window").addEventListener("keydown", (event) => {
  const all = [...rows.values()];
  const at = all.indexOf(currentRow());
  const row = all[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key]];
  if (!row) return;
  event.preventDefault();
  showRow(row.bits);
});

function showValues() {
  showArithmetic();
  showInputs();
  showOutputs();
  figures[state.step].show(state.bits, state.chosen);
}

function showEdits() {
  showFields();
  showTable();
  showValues();
}

addCells(add(byId("table").tHead, "tr"), "th", ...content.headings);
content.table.rows.forEach((key, at) => addRow(key, content.table.wanted?.[at]));
