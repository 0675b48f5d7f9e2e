// Reads and writes the controls that kit/controls.py lays out. Every value is text.

const ARROW_KEYS = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowDown: ["y", -1],
  ArrowUp: ["y", 1],
};

function setHtml(element, html) {
  if (element.shownHtml !== html) element.innerHTML = element.shownHtml = html;
}

function sliderText(spec, value) {
  const steps = Math.round((Math.min(spec.high, Math.max(spec.low, value)) - spec.low) / spec.step);
  return Number((spec.low + steps * spec.step).toFixed(spec.digits)).toFixed(spec.digits);
}

function readoutOf(spec, text) {
  return spec.stops ? spec.readouts[spec.stops.indexOf(text)] : text.replace("-", "−");
}

function readControl(cell, spec) {
  const input = cell.querySelector("input, select");
  if (input.type === "checkbox") return input.checked ? "1" : "0";
  if (input.type !== "range") return input.value;
  return spec.stops ? spec.stops[input.value] : sliderText(spec, input.valueAsNumber);
}

function writeControl(cell, spec, text) {
  if (cell.shownText === text) return;
  cell.shownText = text;
  const input = cell.querySelector("input, select");
  const readout = readoutOf(spec, text);
  cell.querySelector("b")?.replaceChildren(readout);
  if (input?.type === "checkbox") {
    input.checked = text === "1";
  } else if (input) {
    input.value = spec.stops ? spec.stops.indexOf(text) : text;
    if (input.type === "range") input.ariaValueText = readout;
  }
}

// A figure holds an impossible value at the nearest possible one, so a step starts from there.
function held(spec, text) {
  const [low, high] = spec.feasible ?? [-Infinity, Infinity];
  return Math.min(high, Math.max(low, Number(text)));
}

function stepped(spec, text, steps) {
  if (spec.stops) return spec.stops[spec.stops.indexOf(text) + steps] ?? text;
  return sliderText(spec, held(spec, text) + steps * spec.step);
}

function shadeFeasible(cell, spec, [low, high]) {
  spec.feasible = [low, high];
  cell.onkeydown = ({ key, target }) => {
    const edge = held(spec, target.value);
    if (Math.sign(edge - target.value) === ARROW_KEYS[key]?.[1]) target.value = edge;
  };
  const along = (value) => `${(100 * (value - spec.low)) / (spec.high - spec.low)}%`;
  cell.style.setProperty("--from", along(low));
  cell.style.setProperty("--to", along(high));
}
