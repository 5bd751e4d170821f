// One step's picture. The shapes come ready placed; this colours them and keeps their numbers current.

const MAX_FITTED_SCALE = 3.5;
const FLOW_SECONDS = 0.9; // the longest that a change takes to reach the outputs

function svgElement(tag, attributes, parent) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent?.append(element);
  return element;
}

class Figure {
  // `parts` are the gates or neurons that it shows. `onInput` gets a signal, and `onNumber` a number's place and its label.
  constructor(step, content, parts, { onInput, onNumber }) {
    Object.assign(this, { step, parts, looks: content.looks, inputCount: content.inputs.length });
    this.svg = svgElement("svg", {
      viewBox: `0 0 ${step.width} ${step.height}`,
      role: "img",
      "aria-label": `The ${step.view} step. The truth table and the arithmetic give its values.`,
      "font-family": content.font,
    });
    this.svg.style.setProperty("--aspect", step.width / step.height);
    this.svg.style.setProperty("--largest", `${step.width * MAX_FITTED_SCALE}px`);
    const depths = signalDepths(parts, this.inputCount);
    const delay = Math.min(0.12, FLOW_SECONDS / Math.max(1, ...depths));
    this.elements = step.shapes.map((shape) => this.draw(shape, delay * (depths[shape.signal] ?? 0)));
    this.targets = new Map();
    for (const shape of step.shapes) {
      if (shape.role === "name") this.addTarget(shape, () => onInput(shape.signal));
      if (shape.role !== "neuron") continue;
      const bias = this.placeOf({ role: "bias", signal: shape.signal });
      this.addTarget(shape, () => onNumber(bias, this.targets.get(shape.signal)));
    }
    step.shapes.forEach((shape, index) => {
      if (shape.kind !== "label" || shape.reader === null) return;
      const label = this.svg.appendChild(this.elements[index]); // above the neurons' targets
      label.classList.add("weight");
      label.addEventListener("click", () => onNumber(this.placeOf(shape), label));
    });
  }

  // Which number of which neuron a label shows, if any.
  placeOf({ role, signal, reader, strand }) {
    const neuron = this.parts[(reader ?? signal) - this.inputCount];
    if (role === "bias") return { neuron, index: neuron.sources.length };
    if (reader === null) return null;
    return { neuron, index: neuron.sources.indexOf(signal), strand: role === "parallel" ? strand : undefined };
  }

  draw(shape, delay) {
    const element = svgElement({ disc: "circle", label: "text" }[shape.kind] ?? "path", placing(shape), this.svg);
    if (shape.dashed || (shape.role === "block" && shape.path)) element.style.strokeDasharray = "5 3";
    element.style.transitionDelay = `${delay}s`;
    element.dataset.role = shape.role;
    return element;
  }

  addTarget({ x, y, radius, text, size, signal }, onClick) {
    const ry = radius ? radius + 4 : this.step.view === "circuit" ? 10 : 28;
    const rx = Math.max(ry, 20, radius ? 0 : 0.35 * size * text.length + 10);
    const target = svgElement("ellipse", { class: "target", cx: x, cy: y, rx, ry, "data-signal": signal }, this.svg);
    target.addEventListener("click", onClick);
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

  lettering(shape, values) {
    const { role, text, signal } = shape;
    const place = this.placeOf(shape);
    if (place) {
      const { neuron, index, strand } = place;
      return { text: neuron.number(index, strand).brief(), isEdited: neuron.isEdited(index, strand) };
    }
    if (role === "sum") return { text: `z=${this.parts[signal - this.inputCount].sum(values).brief()}` };
    if (role === "value" || role === "output") return { text: text.slice(0, -1) + values[signal] };
    if (role === "caption" && this.parts.some((part) => part.hasEdits)) return { text: "" };
    return { text };
  }
}

function placing({ kind, path, x, y, radius, size }) {
  if (kind === "disc") return { cx: x, cy: y, r: radius };
  return kind === "label" ? { x, y: y + 0.36 * size } : { d: path };
}
