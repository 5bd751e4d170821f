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

function reveal(element, frame) {
  const margin = 2 * element.offsetHeight;
  const lowest = element.offsetTop + margin - frame.clientHeight;
  frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), element.offsetTop - margin);
}

function outputsOf(neurons, bits) {
  const values = signalValues(neurons, bits);
  return content.outputSignals.map((signal) => values[signal]);
}

const shownOutputs = (bits) => outputsOf(edited, bits);
const isWrong = (bit, wanted) => wanted !== "-" && String(bit) !== wanted;
const outputText = (bit, wanted) => (isWrong(bit, wanted) ? `${bit} ✗ not ${wanted}` : String(bit));

// ---- Steps and the figure

const partsOf = (step) => ({ circuit: gates, gates: compiled })[step.view] ?? edited;
const figures = [];

const stepButtons = content.steps.map(({ view }, index) =>
  addButton(byId("steps"), `${index + 1}. ${view[0].toUpperCase()}${view.slice(1)}`, () => showStep(index)),
);

byId("steps").addEventListener("keydown", (event) => {
  const next = state.step + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN);
  stepButtons[next]?.focus();
  stepButtons[next]?.click();
});

function showStep(index) {
  const step = content.steps[index];
  state.step = index;
  figures[index] ??= new Figure(step, content, partsOf(step), clickSignal);
  figures[index].show(state.bits, state.chosen);
  byId("figure").replaceChildren(figures[index].svg);
  stepButtons.forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  const isIdle = step.view === "merged" && !step.shapes.some((shape) => shape.role === "merged");
  const explained = isIdle ? "nothing-to-merge" : step.view;
  for (const text of byId("explanations").children) text.classList.toggle("shown", text.dataset.view === explained);
}

function clickSignal(signal) {
  if (signal < inputCount) showRow(state.bits.map((bit, at) => (at === signal ? 1 - bit : bit)));
  else neuronLines[signal - inputCount].fields[0].focus();
}

// ---- Ports

const inputButtons = content.inputs.map((_, signal) => addButton(byId("inputs"), "", () => clickSignal(signal)));

function showPorts(row) {
  inputButtons.forEach((button, at) => {
    button.textContent = `${content.inputs[at]} = ${state.bits[at]}`;
    button.setAttribute("aria-pressed", state.bits[at] === 1);
  });
  byId("outputs").replaceChildren();
  outputsOf(edited, state.bits).forEach((bit, at) => {
    const look = isWrong(bit, row.wanted[at]) ? "wrong" : bit ? "on" : "";
    add(byId("outputs"), "span", look, `${content.outputs[at]} = ${outputText(bit, row.wanted[at])}`);
  });
}

// ---- The truth table. Where it is only a sample, each row that the reader visits joins it.

const isSample = content.table.wanted === null;
const rows = new Map();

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
    cells[at].textContent = wanted[at] === "-" ? `(${bit})` : outputText(bit, wanted[at]);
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
}

function showRow(bits) {
  const key = bits.join("");
  rows.get(state.bits.join(""))?.line.removeAttribute("aria-current");
  state.bits = bits;
  if (!rows.has(key)) {
    addRow(key);
    showTable();
  }
  rows.get(key).line.setAttribute("aria-current", "true");
  reveal(rows.get(key).line, byId("table-window"));
  showValues();
}

// ---- The arithmetic, with a field for each weight and bias

const neuronLines = edited.map((neuron, index) => {
  const line = add(byId("neurons"), "li");
  add(line, "span", "name", neuron.name);
  const fields = [];
  const factors = neuron.sources.map((source) => {
    const term = add(line, "span", "term");
    fields.push(addField(term, neuron, fields.length, `weight of ${neuron.name} on ${signalNames[source]}`));
    const factor = add(term, "span");
    add(term, "small", "", ` (${signalNames[source]})`);
    add(term, "span", "", " +");
    return factor;
  });
  fields.push(addField(line, neuron, fields.length, `bias of ${neuron.name}`));
  line.addEventListener("focusin", () => choose(inputCount + index));
  return { line, fields, factors, result: add(line, "span", "result") };
});

function addField(parent, neuron, index, label) {
  const field = Object.assign(add(parent, "input"), { type: "text", autocomplete: "off", spellcheck: false });
  field.setAttribute("aria-label", label);
  field.addEventListener("input", () => edit(field, neuron, index));
  field.addEventListener("blur", showFields);
  field.addEventListener("keydown", (event) => {
    const change = { ArrowUp: 1n, ArrowDown: -1n }[event.key];
    if (!change) return;
    event.preventDefault();
    field.value = neuron.numbers[index].plus(new Exact(change));
    edit(field, neuron, index);
  });
  return field;
}

function edit(field, neuron, index) {
  const number = Exact.parse(field.value);
  if (number) neuron.setNumbers(neuron.numbers.map((old, at) => (at === index ? number : old)));
  if (partsOf(content.steps[state.step]) !== edited) showStep(content.steps.length - 1);
  showEdits();
}

function showFields() {
  let isUnreadable = false;
  edited.forEach((neuron, at) => {
    neuronLines[at].fields.forEach((field, index) => {
      if (field !== document.activeElement) field.value = neuron.numbers[index];
      const isInvalid = Exact.parse(field.value) === null;
      isUnreadable ||= isInvalid;
      field.setAttribute("aria-invalid", isInvalid);
      field.classList.toggle("edited", neuron.isEdited(index));
      field.style.width = `${Math.min(16, Math.max(4, field.value.length + 2))}ch`;
    });
  });
  byId("advice").textContent = isUnreadable
    ? "Type a number, such as −2, 0.5 or 1/3."
    : "Type over any weight or bias, or step it with the ↑ and ↓ keys.";
  byId("advice").classList.toggle("wrong", isUnreadable);
  byId("reset").disabled = !edited.some((neuron) => neuron.hasEdits);
}

function choose(signal) {
  state.chosen = signal;
  neuronLines.forEach(({ line }, at) => line.classList.toggle("chosen", inputCount + at === signal));
  figures[state.step].show(state.bits, signal);
}

function showValues() {
  const values = signalValues(edited, state.bits);
  edited.forEach((neuron, at) => {
    const { factors, result } = neuronLines[at];
    const fires = values[inputCount + at] === 1;
    factors.forEach((factor, index) => (factor.textContent = ` × ${values[neuron.sources[index]]}`));
    result.textContent = `= ${neuron.sum(values)} ${fires ? "> 0, fires" : "≤ 0, silent"}`;
    result.classList.toggle("on", fires);
  });
  showPorts(rows.get(state.bits.join("")));
  figures[state.step].show(state.bits, state.chosen);
}

function showEdits() {
  showFields();
  showTable();
  showValues();
}

byId("reset").addEventListener("click", () => {
  for (const neuron of edited) neuron.setNumbers(neuron.compiled);
  neuronLines.forEach(({ fields }, at) => fields.forEach((field, index) => (field.value = edited[at].numbers[index])));
  showEdits();
});

addCells(add(byId("table").tHead, "tr"), "th", content.inputs, content.outputs);
content.table.rows.forEach((key, at) => addRow(key, content.table.wanted?.[at]));
