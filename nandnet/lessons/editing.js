// Typing over a weight or a bias, in the figure or in the arithmetic.

const ADVICE = "Type over a number, or press ↑ or ↓. Escape cancels.";

function advise(complaint = "") {
  byId("advice").textContent = complaint || ADVICE;
  byId("advice").classList.toggle("wrong", complaint !== "");
}

// `index` counts the neuron's weights and then its bias. `strand` picks one of several parallel edges.
function addField(parent, { neuron, index, strand }) {
  const field = Object.assign(add(parent, "input"), { type: "text", autocomplete: "off", spellcheck: false });
  const source = signalNames[neuron.sources[index]];
  field.setAttribute("aria-label", source === undefined ? `bias of ${neuron.name}` : `weight of ${neuron.name} on ${source}`);
  let before; // "0,5" is typed by way of "0", so refused text has to bring this back

  function edit() {
    const number = Exact.parse(field.value);
    neuron.setNumber(index, strand, number ?? before);
    field.setAttribute("aria-invalid", !number);
    advise(number ? "" : `Type a number, such as −2, 0.5 or 1/3. This one stays ${before}.`);
    if (!number && parent === byId("figure")) byId("advice").scrollIntoView({ block: "nearest" });
    if (shownParts() !== edited) showStep(content.steps.length - 1);
    showEdits();
  }

  function begin() {
    field.value = before = neuron.number(index, strand);
    field.setAttribute("aria-invalid", false);
    field.select();
  }

  field.addEventListener("focus", begin);
  field.addEventListener("input", edit);
  field.addEventListener("blur", () => {
    field.setAttribute("aria-invalid", false);
    showFields();
  });
  selectOnFirstClick(field);
  field.addEventListener("keydown", (event) => {
    const change = { ArrowUp: 1n, ArrowDown: -1n }[event.key];
    if (change || event.key === "Escape") {
      event.preventDefault();
      field.value = change ? neuron.number(index, strand).plus(new Exact(change)) : before;
      if (change || !before.equals(neuron.number(index, strand))) edit();
      advise();
    }
    if (event.key === "Escape" || (event.key === "Enter" && Exact.parse(field.value))) {
      begin();
      if (parent === byId("figure") || event.key === "Escape") byId("figure").focus({ preventScroll: true });
    }
  });
  return field;
}

function editInPlace(place, label) {
  const frame = byId("figure");
  const [box, origin] = [label.getBoundingClientRect(), frame.getBoundingClientRect()];
  const field = addField(frame, place);
  field.style.left = `${box.x + box.width / 2 - origin.x + frame.scrollLeft}px`;
  field.style.top = `${box.y + box.height / 2 - origin.y + frame.scrollTop}px`;
  field.addEventListener("blur", () => field.remove());
  field.focus({ preventScroll: true });
  choose(inputCount + edited.indexOf(place.neuron));
}

// ---- Each neuron's arithmetic

const neuronLines = edited.map((neuron, at) => {
  const line = add(byId("neurons"), "li");
  add(line, "span", "name", neuron.name);
  const fields = [];
  const factors = neuron.sources.map((source, index) => {
    const term = add(line, "span", "term");
    fields.push(addField(term, { neuron, index }));
    const factor = add(term, "span");
    add(term, "small", "", ` (${signalNames[source]})`);
    add(term, "span", "", " +");
    return factor;
  });
  fields.push(addField(line, { neuron, index: fields.length }));
  line.addEventListener("focusin", () => choose(inputCount + at));
  return { line, fields, factors, result: add(line, "span", "result") };
});

function showFields() {
  edited.forEach((neuron, at) => {
    neuronLines[at].fields.forEach((field, index) => {
      if (field !== document.activeElement) field.value = neuron.numbers[index];
      field.classList.toggle("edited", neuron.isEdited(index));
      field.style.width = `${Math.min(16, Math.max(4, field.value.length + 2))}ch`;
    });
  });
  byId("reset").disabled = !edited.some((neuron) => neuron.hasEdits);
}

function choose(signal) {
  state.chosen = signal;
  neuronLines.forEach(({ line }, at) => line.classList.toggle("chosen", inputCount + at === signal));
  if (!byId("neurons").contains(document.activeElement)) reveal(neuronLines[signal - inputCount].line, byId("neurons"));
  showValues();
}

// Beside a figure of gates, sums that would contradict it are held back.
function showArithmetic() {
  const values = signalValues(edited, state.bits);
  const mayDiffer = edited.some((neuron) => neuron.hasEdits) || String(outputsOf(edited, state.bits)) !== String(shownOutputs(state.bits));
  const isApart = shownParts() !== edited && mayDiffer;
  byId("apart").hidden = !isApart;
  edited.forEach((neuron, at) => {
    const { factors, result } = neuronLines[at];
    const fires = !isApart && values[inputCount + at] === 1;
    factors.forEach((factor, index) => (factor.textContent = isApart ? "" : ` × ${values[neuron.sources[index]]}`));
    result.textContent = isApart ? "" : `= ${neuron.sum(values)} ${fires ? "> 0, fires" : "≤ 0, silent"}`;
    result.classList.toggle("on", fires);
  });
}

byId("reset").addEventListener("click", () => {
  for (const neuron of edited) neuron.restore();
  document.activeElement.blur();
  advise();
  showEdits();
});
