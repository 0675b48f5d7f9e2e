// Draws one chart from figures/to_html.py, and turns drags on its grips into control changes.

const PLOT_CONFIG = { staticPlot: true, typesetMath: false };
const ARROW_KEYS = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowDown: ["y", -1],
  ArrowUp: ["y", 1],
};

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
  }

  part(name) {
    return this.element.querySelector(`.mdreg-${name}`);
  }

  show(chart) {
    this.chart = chart;
    this.drawPlot();
    for (const entry of Object.entries(chart.sizes)) this.element.style.setProperty(...entry);
    this.element.classList.toggle("proportioned", chart.sizes["--aspect"] !== "initial");
    for (const [name, html] of Object.entries(chart.layers)) setHtml(this.part(name), html);
    this.plot.ariaLabel = chart.description;
    this.showGrips();
  }

  drawPlot() {
    const { data, layout } = this.chart.plot;
    const wanted = JSON.stringify({ data, layout: { ...layout, ...this.size } });
    if (!this.size?.width || wanted === this.drawn) return;
    this.drawn = wanted;
    Plotly.react(this.plot, { ...JSON.parse(wanted), config: PLOT_CONFIG });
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
      const names = [grip.x, grip.y].filter(Boolean).map(({ control }) => this.page.label(control));
      element.ariaLabel = `${names.join(" and ")}: drag, or use the arrow keys`;
      if (element === this.dragged) return;
      element.style.left = `${100 * grip.left}%`;
      element.style.top = grip.top === null ? "" : `${100 * grip.top}%`;
    });
  }

  makeGrip() {
    const element = document.createElement("button");
    element.type = "button";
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
      this.page.nudge(control, direction * (event.shiftKey ? 10 : 1), element);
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
    this.resizes.disconnect();
    Plotly.purge(this.plot);
    this.element.remove();
  }
}
