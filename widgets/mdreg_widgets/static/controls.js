// Reads and writes the controls that kit/controls.py lays out. Every value is text.

function setHtml(element, html) {
  if (element.shownHtml !== html) element.innerHTML = element.shownHtml = html;
}

function sliderText(spec, value) {
  const steps = Math.round((Math.min(spec.high, Math.max(spec.low, value)) - spec.low) / spec.step);
  return Number((spec.low + steps * spec.step).toFixed(spec.digits)).toFixed(spec.digits);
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
  const readout = spec.stops ? spec.readouts[spec.stops.indexOf(text)] : text.replace("-", "−");
  cell.querySelector("b")?.replaceChildren(readout);
  if (input?.type === "checkbox") {
    input.checked = text === "1";
  } else if (input) {
    input.value = spec.stops ? spec.stops.indexOf(text) : text;
    if (input.type === "range") input.ariaValueText = readout;
  }
}

function shadeFeasible(cell, spec, [low, high]) {
  const along = (value) => `${(100 * (value - spec.low)) / (spec.high - spec.low)}%`;
  cell.style.setProperty("--from", along(low));
  cell.style.setProperty("--to", along(high));
}
