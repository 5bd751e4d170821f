// The inputs and outputs under the figure. A bus is one number, and `bits` has its ports, high bit first.

const numberOn = (bus, values) => BigInt(`0b${bus.bits.map((at) => values[at]).join("")}`);
const busOf = (buses, port) => buses.find((bus) => bus.bits.includes(port));
const isFirstOf = (bus, port) => port === Math.min(...bus.bits);

function addBusBox(bus) {
  const group = add(byId("inputs"), "span", "bus");
  const box = add(add(group, "label", "", `${bus.name} = `), "input");
  const largest = 2n ** BigInt(bus.bits.length) - 1n;
  Object.assign(box, { type: "text", inputMode: "numeric", autocomplete: "off" });
  box.style.width = `${String(largest).length + 3}ch`;
  const complaint = add(group, "span", "wrong");
  let before;

  function read() {
    const isValid = /^\s*\d+\s*$/.test(box.value) && BigInt(box.value) <= largest;
    const digits = (isValid ? BigInt(box.value) : before).toString(2).padStart(bus.bits.length, "0");
    box.setAttribute("aria-invalid", !isValid);
    complaint.textContent = isValid ? "" : `0 to ${largest}`;
    showRow(state.bits.map((bit, at) => Number(digits[bus.bits.indexOf(at)] ?? bit)));
  }

  function write(number) {
    box.value = number;
    read();
  }

  function begin() {
    write((before = numberOn(bus, state.bits)));
    box.select();
  }

  selectOnFirstClick(box);
  box.addEventListener("focus", begin);
  box.addEventListener("input", read);
  box.addEventListener("blur", () => write(numberOn(bus, state.bits)));
  box.addEventListener("keydown", (event) => {
    const change = { ArrowUp: 1n, ArrowDown: largest }[event.key];
    if (change) write((numberOn(bus, state.bits) + change) & largest);
    if (event.key === "Escape") write(before);
    if (event.key === "Enter") begin();
  });
  Object.assign(bus, { group, box });
}

const inputButtons = content.inputs.map((_, signal) => {
  const bus = busOf(content.inputBuses, signal);
  if (bus && isFirstOf(bus, signal)) addBusBox(bus);
  return addButton(bus?.group ?? byId("inputs"), "", () => flip(signal));
});

function showInputs() {
  inputButtons.forEach((button, at) => {
    const text = (button.title = `${content.inputs[at]} = ${state.bits[at]}`);
    button.textContent = busOf(content.inputBuses, at) ? state.bits[at] : text;
    button.setAttribute("aria-label", text);
    button.setAttribute("aria-pressed", state.bits[at] === 1);
  });
  for (const bus of content.inputBuses) {
    if (bus.box !== document.activeElement) bus.box.value = numberOn(bus, state.bits);
  }
}

function showOutputs() {
  const found = shownOutputs(state.bits);
  const wanted = [...currentRow().wanted].map((bit, at) => (bit === "-" ? found[at] : bit));
  byId("outputs").replaceChildren();
  content.outputs.forEach((name, at) => {
    const bus = busOf(content.outputBuses, at) ?? { name, bits: [at] };
    if (!isFirstOf(bus, at)) return;
    const [number, right] = [numberOn(bus, found), String(numberOn(bus, wanted))];
    const look = isWrong(number, right) ? "wrong" : number ? "on" : "";
    add(byId("outputs"), "span", look, `${bus.name} = ${outputText(number, right)}`);
  });
}
