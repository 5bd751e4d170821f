// One step's picture. The shapes come ready placed; this colours them and keeps their numbers current.

const SMALLEST_SCALE = 0.56; // any smaller and the figure scrolls instead
const LARGEST_SCALE = 1.9;
const FLOW_SECONDS = 0.9; // the longest that a change takes to reach the outputs

function svgElement(tag, attributes, parent) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent?.append(element);
  return element;
}

class Figure {
  // `parts` are the gates or neurons that it shows. `onClick` gets the signal of an input or a neuron.
  constructor(step, content, parts, onClick) {
    Object.assign(this, { step, parts, looks: content.looks, inputCount: content.inputs.length });
    this.svg = svgElement("svg", {
      viewBox: `0 0 ${step.width} ${step.height}`,
      role: "img",
      "aria-label": `The ${step.view} step. The truth table and the arithmetic below give its values.`,
      "font-family": content.font,
    });
    this.svg.style.minWidth = `${step.width * SMALLEST_SCALE}px`;
    this.svg.style.maxWidth = `min(${step.width * LARGEST_SCALE}px, ${(50 * step.width) / step.height}vh)`;
    const depths = signalDepths(parts, this.inputCount);
    const delay = Math.min(0.12, FLOW_SECONDS / Math.max(1, ...depths));
    this.elements = step.shapes.map((shape) => this.draw(shape, delay * (depths[shape.signal] ?? 0)));
    this.targets = new Map();
    for (const shape of step.shapes) {
      if (shape.role === "neuron") this.addTag(shape);
      if (shape.role === "neuron" || shape.role === "name") this.addTarget(shape, onClick);
    }
  }

  draw(shape, delay) {
    const element = svgElement({ disc: "circle", label: "text" }[shape.kind] ?? "path", placing(shape), this.svg);
    if (shape.dashed || (shape.role === "block" && shape.path)) element.style.strokeDasharray = "5 3";
    element.style.transitionDelay = `${delay}s`;
    element.dataset.role = shape.role;
    return element;
  }

  addTag({ x, y, radius, signal }) {
    const name = this.parts[signal - this.inputCount].name.split(".").at(-1);
    const tag = svgElement("text", { class: "tag", x, y: y - radius - 4 }, this.svg);
    tag.textContent = name.length > 12 ? `${name.slice(0, 11)}…` : name;
  }

  addTarget({ x, y, radius, text, size, signal }, onClick) {
    const ry = radius ? radius + 4 : this.step.view === "circuit" ? 10 : 28;
    const rx = Math.max(ry, 20, radius ? 0 : 0.35 * size * text.length + 10);
    const target = svgElement("ellipse", { class: "target", cx: x, cy: y, rx, ry, "data-signal": signal }, this.svg);
    target.addEventListener("click", () => onClick(signal));
    this.targets.set(signal, target);
  }

  show(bits, chosen) {
    const values = signalValues(this.parts, bits);
    this.step.shapes.forEach((shape, index) => {
      const element = this.elements[index];
      const look = this.looks[shape.role][values[shape.signal] ?? 0];
      if (shape.kind === "label") {
        const { text, isEdited = false } = this.lettering(shape, values);
        element.textContent = text;
        element.classList.toggle("edited", isEdited);
        element.style.fill = look.text;
        // A number that has grown is set smaller, so that it keeps to its place.
        element.style.fontSize = `${shape.size * Math.min(1, (shape.text.length + 1.5) / text.length)}px`;
      } else {
        const isArrowhead = shape.kind === "outline" && look.fill === look.line;
        element.style.fill = shape.kind === "stroke" ? "none" : look.fill;
        element.style.stroke = look.line;
        element.style.strokeWidth = isArrowhead ? 0.6 : look.width;
      }
    });
    for (const [signal, target] of this.targets) target.classList.toggle("chosen", signal === chosen);
  }

  lettering({ role, text, signal, reader, strand }, values) {
    const neuron = this.parts[(reader ?? signal) - this.inputCount];
    if (reader !== null) {
      const index = neuron.sources.indexOf(signal);
      const weight = role === "parallel" ? neuron.strandWeight(signal, strand) : neuron.numbers[index];
      return { text: weight.brief(), isEdited: neuron.isEdited(index) };
    }
    if (role === "bias") return { text: neuron.numbers.at(-1).brief(), isEdited: neuron.isEdited(-1) };
    if (role === "sum") return { text: `z=${neuron.sum(values).brief()}` };
    if (role === "value" || role === "output") return { text: text.slice(0, -1) + values[signal] };
    if (role === "caption" && this.parts.some((part) => part.hasEdits)) return { text: "" };
    return { text };
  }
}

function placing({ kind, path, x, y, radius, size }) {
  if (kind === "disc") return { cx: x, cy: y, r: radius };
  return kind === "label" ? { x, y: y + 0.36 * size } : { d: path };
}
