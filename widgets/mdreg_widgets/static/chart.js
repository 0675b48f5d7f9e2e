// Draws one chart from figures/to_html.py, shows the value under the pointer, and turns drags on
// its grips into control changes.

const PLOT_CONFIG = { staticPlot: true, typesetMath: false };

function loadPlotly(askKernel) {
  const loaded = (script) =>
    new Promise((resolve, reject) => {
      script.addEventListener("load", resolve);
      script.addEventListener("error", () => reject(new Error("The charts could not be loaded.")));
    });
  globalThis.mdregPlotly ??= (async () => {
    if (globalThis.Plotly) return;
    const served = document.querySelector('script[src*="plotly.min.js"]');
    if (served) return loaded(served);
    const { buffers } = await askKernel();
    const script = document.createElement("script");
    script.src = URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }));
    return loaded(document.head.appendChild(script));
  })();
  return globalThis.mdregPlotly;
}

function valueAt({ low, high, log }, fraction) {
  return log ? low * (high / low) ** fraction : low + (high - low) * fraction;
}

class Chart {
  constructor(page) {
    this.page = page;
    this.element = document.createElement("div");
    this.element.className = "mdreg-chart";
    this.element.innerHTML = `
      <div class="mdreg-title"></div>
      <div class="mdreg-canvas">
        <div class="mdreg-area">
          <div class="mdreg-axes" aria-hidden="true"></div>
          <div class="mdreg-under" aria-hidden="true"></div>
          <div class="mdreg-plot" role="img"></div>
          <div class="mdreg-over" aria-hidden="true"></div><div class="mdreg-grips"></div>
        </div>
      </div>
      <div class="mdreg-legend"></div>`;
    this.plot = this.part("plot");
    // Also draws a chart that had no size when its frame came, as in a hidden tab.
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.round(contentRect.width), height: Math.round(contentRect.height) };
      this.drawPlot();
    });
    this.resizes.observe(this.plot);
    // The plot is static, which keeps it quick and lets a finger scroll past it.
    const area = this.part("area");
    area.onpointermove = (event) => event.pointerType !== "touch" && this.point(event);
    area.onpointerleave = (event) => event.pointerType !== "touch" && this.stopPointing();
    area.onclick = (event) => this.point(event);
  }

  part(name) {
    return this.element.querySelector(`.mdreg-${name}`);
  }

  show(chart) {
    this.chart = chart;
    this.stopPointing();
    this.pointedAt = false;
    this.drawPlot();
    for (const entry of Object.entries(chart.sizes)) this.element.style.setProperty(...entry);
    this.element.classList.toggle("proportioned", chart.sizes["--aspect"] !== "initial");
    for (const [name, html] of Object.entries(chart.layers)) setHtml(this.part(name), html);
    this.plot.ariaLabel = chart.description;
    this.showGrips();
  }

  drawPlot() {
    const { data: seen, unseen, layout } = this.chart.plot;
    const data = this.pointedAt ? [...seen, ...unseen] : seen;
    const wanted = JSON.stringify({ data, layout: { ...layout, ...this.size } });
    if (!this.size?.width || wanted === this.drawn) return;
    this.drawn = wanted;
    Plotly.react(this.plot, { ...JSON.parse(wanted), config: PLOT_CONFIG });
  }

  point({ target, clientX, clientY }) {
    if (!this.drawn) return;
    if (Chart.pointing !== this) Chart.pointing?.stopPointing();
    if (this.dragged || target.matches(".mdreg-grip")) return this.stopPointing();
    Chart.pointing = this;
    if (!this.pointedAt) {
      this.pointedAt = true;
      this.drawPlot();
    }
    const { left, top } = this.plot.getBoundingClientRect();
    Plotly.Fx.hover(this.plot, { xpx: clientX - left, ypx: clientY - top }, "xy");
  }

  stopPointing() {
    if (Chart.pointing !== this) return;
    Chart.pointing = null;
    Plotly.Fx.unhover(this.plot);
  }

  showGrips() {
    const layer = this.part("grips");
    const { grips } = this.chart;
    while (layer.children.length > grips.length) layer.lastChild.remove();
    grips.forEach((grip, index) => {
      const element = layer.children[index] ?? layer.appendChild(this.makeGrip());
      element.grip = grip;
      element.className = grip.top === null ? "mdreg-grip line" : "mdreg-grip";
      element.dataset.moves = (grip.x ? "x" : "") + (grip.y ? "y" : "");
      element.style.color = grip.colour;
      this.describeGrip(element, [grip.x, grip.y].filter(Boolean));
      if (element === this.dragged) return;
      element.style.left = `${100 * grip.left}%`;
      element.style.top = grip.top === null ? "" : `${100 * grip.top}%`;
    });
  }

  describeGrip(element, bindings) {
    const specs = bindings.map(({ control }) => this.page.controls[control]);
    const name = ({ label, symbol }) => (symbol ? `${label}, ${symbol}` : label);
    const readout = ({ control, value }, index) =>
      readoutOf(specs[index], this.page.nearest(control, value));
    element.ariaLabel = `${specs.map(name).join(" and ")}: drag, or use the arrow keys`;
    element.ariaOrientation = element.grip.x ? "horizontal" : "vertical";
    element.ariaValueMin = Math.min(bindings[0].low, bindings[0].high);
    element.ariaValueMax = Math.max(bindings[0].low, bindings[0].high);
    element.ariaValueNow = bindings[0].value;
    element.ariaValueText = bindings.map(readout).join(" and ");
  }

  makeGrip() {
    const element = Object.assign(document.createElement("div"), { role: "slider", tabIndex: 0 });
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      this.dragged = element;
    };
    element.onpointermove = (event) => this.dragged === element && this.drag(element, event);
    element.onlostpointercapture = () => {
      this.dragged = null;
      this.showGrips();
    };
    element.onkeydown = (event) => {
      const [axis, direction] = ARROW_KEYS[event.key] ?? [];
      const control = element.grip[axis]?.control;
      if (!control) return;
      event.preventDefault();
      const steps = direction * (event.shiftKey ? 10 : 1);
      const next = stepped(this.page.controls[control], this.page.values[control], steps);
      this.page.change({ [control]: next }, element);
    };
    return element;
  }

  drag(element, event) {
    const area = this.part("area").getBoundingClientRect();
    const within = (fraction) => Math.min(1, Math.max(0, fraction));
    const left = within((event.clientX - area.left) / area.width);
    const top = within((event.clientY - area.top) / area.height);
    const { x, y } = element.grip;
    const values = {};
    if (x) {
      element.style.left = `${100 * left}%`;
      values[x.control] = this.page.nearest(x.control, valueAt(x, left));
    }
    if (y) {
      element.style.top = `${100 * top}%`;
      values[y.control] = this.page.nearest(y.control, valueAt(y, 1 - top));
    }
    this.page.change(values, element);
  }

  remove() {
    this.stopPointing();
    this.resizes.disconnect();
    Plotly.purge(this.plot);
    this.element.remove();
  }
}
