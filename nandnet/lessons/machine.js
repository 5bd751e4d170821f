// A machine's clock, and the history of its run. The last inputs are the registers, and the last outputs their next values.

const firstRegister = inputCount - content.initial.length;
const ticks = byId("history").tBodies[0];
let carried = content.initial; // the state that the last tick left

function tick() {
  const found = shownOutputs(state.bits);
  const { wanted } = currentRow();
  const isSetByHand = carried.some((bit, at) => bit !== state.bits[firstRegister + at]);
  const line = add(ticks, "tr");
  const number = `${ticks.rows.length}${isSetByHand ? " (state set by hand)" : ""}`;
  const cells = addCells(line, "td", [number, ...state.bits], found);
  showOutputCells(line, cells, found, wanted);
  reveal(line, byId("history-window"));
  enter(found.slice(-content.initial.length));
}

function enter(registers) {
  carried = registers;
  showRow([...state.bits.slice(0, firstRegister), ...registers]);
}

if (content.initial.length) {
  addCells(add(byId("history").tHead, "tr"), "th", ["tick", ...content.headings[0]], content.headings[1]);
  byId("tick").addEventListener("click", tick);
  byId("restart").addEventListener("click", () => {
    ticks.replaceChildren();
    enter(content.initial);
  });
} else {
  for (const id of ["clock", "run", "tick-key"]) byId(id).remove();
}
