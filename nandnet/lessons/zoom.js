// Zooming and panning. At a zoom of 1 the whole figure fits its frame; beyond that, the frame scrolls.

const ZOOM_STEP = 1.4;
const MAX_SCALE = 4; // screen pixels for one of the figure's
const MIN_DRAG = 5; // pixels; anything less is a click

const figureFrame = byId("figure");
let zoom = 1;

// The point under the pointer, or else in the middle, stays where it is.
function zoomBy(factor, pointer) {
  const { svg, step } = figures[state.step];
  const [frame, before] = [figureFrame.getBoundingClientRect(), svg.getBoundingClientRect()];
  const { x, y } = pointer ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
  figureFrame.querySelector("input")?.blur();
  zoom = Math.max(1, zoom * Math.min(factor, Math.max(1, (MAX_SCALE * step.width) / before.width)));
  figureFrame.style.setProperty("--zoom", zoom);
  figureFrame.classList.toggle("zoomed", zoom > 1);
  const after = svg.getBoundingClientRect();
  const grown = after.width / before.width;
  figureFrame.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
}

byId("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
byId("zoom-fit").addEventListener("click", () => zoomBy(0));

figureFrame.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // a pinch on a touchpad comes with Ctrl too
  event.preventDefault();
  zoomBy(ZOOM_STEP ** (-event.deltaY / 100), event);
});

// A finger scrolls the frame by itself. A mouse drags it, and holding the pointer keeps that from being a click.
let grip = null;
figureFrame.addEventListener("pointerdown", (event) => {
  const isOnFigure = event.pointerType === "mouse" && event.target.closest("svg");
  grip = isOnFigure && { x: event.x, y: event.y, left: figureFrame.scrollLeft, top: figureFrame.scrollTop };
});
figureFrame.addEventListener("pointerup", () => (grip = null));
figureFrame.addEventListener("pointermove", (event) => {
  if (!grip || !event.buttons) return;
  if (Math.hypot(event.x - grip.x, event.y - grip.y) >= MIN_DRAG) figureFrame.setPointerCapture(event.pointerId);
  figureFrame.scrollTo(grip.left + grip.x - event.x, grip.top + grip.y - event.y);
});
