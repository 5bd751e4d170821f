// The circuit and the network. Signals are numbered: the inputs, then each gate or neuron in order.

class Neuron {
  constructor({ name, bias, edges }) {
    this.name = name;
    this.strands = new Map(); // the weights of the parallel edges from each source, as compiled
    for (const [source, weight] of edges) {
      this.strands.set(source, [...(this.strands.get(source) ?? []), Exact.parse(weight)]);
    }
    this.sources = [...this.strands.keys()];
    const weights = [...this.strands.values()].map((strands) => strands.reduce((a, b) => a.plus(b)));
    this.compiled = [...weights, Exact.parse(bias)];
    this.setNumbers(this.compiled);
  }

  // The weights, then the bias. Sums are worked in whole multiples of one small unit.
  setNumbers(numbers) {
    this.numbers = numbers;
    this.unit = numbers.reduce((unit, number) => unit * new Exact(unit, number.bottom).bottom, 1n);
    this.multiples = numbers.map((number) => (number.top * this.unit) / number.bottom);
  }

  get hasEdits() {
    return this.numbers.some((_, index) => this.isEdited(index));
  }

  isEdited(index) {
    return !this.numbers.at(index).equals(this.compiled.at(index));
  }

  // One of the parallel edges from a source. The last of them takes up any edit.
  strandWeight(source, strand) {
    const index = this.sources.indexOf(source);
    const strands = this.strands.get(source);
    if (strand < strands.length - 1) return strands[strand];
    return strands[strand].plus(this.numbers[index].minus(this.compiled[index]));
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
