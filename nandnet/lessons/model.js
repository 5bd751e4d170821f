// The circuit and the network. Signals are numbered: the inputs, then each gate or neuron in order.

class Neuron {
  constructor({ name, bias, edges }) {
    this.name = name;
    const strands = new Map();
    for (const [source, weight] of edges) strands.set(source, [...(strands.get(source) ?? []), Exact.parse(weight)]);
    this.sources = [...strands.keys()];
    this.compiled = [...strands.values(), [Exact.parse(bias)]]; // each weight as its parallel edges, then the bias
    this.restore();
  }

  restore() {
    this.strands = this.compiled.map((strands) => [...strands]);
    this.addUp();
  }

  // A weight or the bias. With a `strand`, it is one of the parallel edges that make up that weight.
  number(index, strand) {
    return strand === undefined ? this.numbers[index] : this.strands[index][strand];
  }

  // The last of the parallel edges takes up a change to their sum.
  setNumber(index, strand, number) {
    const strands = this.strands[index];
    const at = strand ?? strands.length - 1;
    strands[at] = strands[at].plus(number.minus(this.number(index, strand)));
    this.addUp();
  }

  // Sums are worked in whole multiples of one small unit.
  addUp() {
    const numbers = (this.numbers = this.strands.map((strands) => strands.reduce((a, b) => a.plus(b))));
    this.unit = numbers.reduce((unit, number) => unit * new Exact(unit, number.bottom).bottom, 1n);
    this.multiples = numbers.map((number) => (number.top * this.unit) / number.bottom);
  }

  get hasEdits() {
    return this.numbers.some((_, index) => this.isEdited(index));
  }

  isEdited(index, strand) {
    const differs = (number, at) => (strand ?? at) === at && !number.equals(this.compiled[index][at]);
    return this.strands[index].some(differs);
  }

  sumInUnits(values) {
    const add = (total, source, index) => (values[source] ? total + this.multiples[index] : total);
    return this.sources.reduce(add, this.multiples.at(-1));
  }

  sum(values) {
    return new Exact(this.sumInUnits(values), this.unit);
  }

  output(values) {
    return Number(this.sumInUnits(values) > 0n);
  }
}

const GATES = {
  and: (bits) => bits.every(Boolean),
  nand: (bits) => !bits.every(Boolean),
  or: (bits) => bits.some(Boolean),
  nor: (bits) => !bits.some(Boolean),
  xor: (bits) => bits.filter(Boolean).length % 2,
  xnor: (bits) => 1 - (bits.filter(Boolean).length % 2),
  not: ([bit]) => !bit,
  mux: ([select, whenOne, whenZero]) => (select ? whenOne : whenZero),
  0: () => 0,
  1: () => 1,
};

function makeGate({ kind, operands, weights, bias }) {
  if (kind === "step") return new Neuron({ bias, edges: operands.map((source, at) => [source, weights[at]]) });
  return { sources: operands, output: (values) => Number(GATES[kind](operands.map((source) => values[source]))) };
}

// The value of every signal, for a list of gates or of neurons.
function signalValues(parts, bits) {
  const values = [...bits];
  for (const part of parts) values.push(part.output(values));
  return values;
}

function signalDepths(parts, inputCount) {
  const depths = Array(inputCount).fill(0);
  for (const part of parts) depths.push(1 + Math.max(0, ...part.sources.map((source) => depths[source])));
  return depths;
}
