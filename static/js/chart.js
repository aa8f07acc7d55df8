// <plot-chart> draws the Plotly figure in its <script type="application/json"> in the page's theme.
// It imports nothing, so that a self-contained file can inline it after plotly.js.
//
//   await chart.draw(figure)   replaces the figure, keeping the user's zoom
//   chart.figure, chart.plot   the figure last drawn, and Plotly's own element
//   "pick" event               bubbles on a click, with detail {x, y, custom}

const MOST_TICKS = 64;
const TICK_PX = 9;
const dark = matchMedia("(prefers-color-scheme: dark)");
let loading;

function loadPlotly() {
  if (window.Plotly) return Promise.resolve();
  loading ??= new Promise((resolve, reject) => {
    const src = document.querySelector("meta[name=plotly]").content;
    document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: reject }));
  });
  return loading;
}

function template(element) {
  const style = getComputedStyle(element);
  const [text, muted, line, surface] = ["--text", "--muted", "--line", "--surface"].map((name) =>
    style.getPropertyValue(name).trim(),
  );
  const lines = { gridcolor: line, linecolor: line, zerolinecolor: line };
  const axis = { ...lines, automargin: true, title: { standoff: 8, font: { size: 12, color: muted } } };
  const clear = "rgba(0,0,0,0)";
  return {
    layout: {
      font: { family: style.fontFamily, size: 12, color: text },
      paper_bgcolor: surface,
      plot_bgcolor: clear,
      margin: { l: 8, r: 12, t: 24, b: 8 },
      xaxis: axis,
      yaxis: axis,
      polar: { bgcolor: clear, angularaxis: lines, radialaxis: lines },
      legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom" },
      hoverlabel: { bgcolor: surface, bordercolor: line, font: { color: text }, namelength: -1 },
      modebar: { bgcolor: clear, color: muted, activecolor: text },
    },
  };
}

// Adds the words of a matrix from ocrsite.figures.confusion.
function spelled(trace, layout) {
  if (!trace.meta?.confusion) return trace;
  const { confusion: format, numbered } = trace.meta;
  const names = layout.xaxis.classes;
  const number = new Intl.NumberFormat("en", {
    style: format.endsWith("%") ? "percent" : "decimal",
    signDisplay: format.startsWith("+") ? "exceptZero" : "auto",
    useGrouping: false,
  });
  const numbers = numbered && {
    text: trace.z.map((row) => row.map((value) => (value ? number.format(value) : ""))),
    texttemplate: "%{text}",
    textfont: { color: layout.template.layout.font.color },
  };
  return {
    ...trace,
    ...numbers,
    hovertext: names.map((truth) => names.map((answer) => `${truth} read as ${answer}`)),
    hovertemplate: `%{hovertext}: %{z:${format}}<extra></extra>`,
  };
}

// For each axis of classes, ticks for as many of those in view as fit.
function classTicks(layout, element) {
  const lengths = Object.entries({ xaxis: element.clientWidth, yaxis: element.clientHeight });
  return lengths.filter(([name]) => layout[name]?.classes).map(([name, length]) => {
    const { classes, range = [0, classes.length] } = layout[name];
    const inView = [...classes.keys()].filter((index) => index >= Math.min(...range) && index <= Math.max(...range));
    const every = Math.ceil(inView.length / Math.min(MOST_TICKS, length / TICK_PX));
    const tickvals = inView.filter((_, place) => place % every === 0);
    return [name, { tickvals, ticktext: tickvals.map((index) => classes[index]) }];
  });
}

function relabel(element) {
  const { plot } = element;
  for (const [name, { tickvals, ticktext }] of classTicks(plot.layout, element)) {
    if (String(tickvals) === String(plot.layout[name].tickvals)) continue;
    Plotly.relayout(plot, { [`${name}.tickvals`]: tickvals, [`${name}.ticktext`]: ticktext });
  }
}

class PlotChart extends HTMLElement {
  plot = document.createElement("div");
  #redraw = () => this.figure && this.draw(this.figure);
  #resizes = new ResizeObserver(() => this.plot.on && this.offsetParent && Plotly.Plots.resize(this.plot));
  // Charts far below the fold wait, so that a page of twenty opens as fast as a page of two.
  // Each is drawn in a task of its own, between which the page answers.
  #approach = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && setTimeout(this.#redraw),
    { rootMargin: "1500px" },
  );

  connectedCallback() {
    this.append(this.plot);
    this.figure ??= JSON.parse(this.querySelector("script")?.textContent ?? "null");
    dark.addEventListener("change", this.#redraw);
    addEventListener("beforeprint", this.#redraw);
    this.#resizes.observe(this);
    this.#approach.observe(this);
    loadPlotly();
  }

  disconnectedCallback() {
    dark.removeEventListener("change", this.#redraw);
    removeEventListener("beforeprint", this.#redraw);
    this.#resizes.disconnect();
    this.#approach.disconnect();
    window.Plotly?.purge(this.plot);
  }

  async draw(figure) {
    this.figure = figure;
    this.#approach.disconnect();
    if (!window.Plotly) await loadPlotly();
    if (!this.isConnected || figure !== this.figure) return;
    const isNew = !this.plot.on;
    const layout = { uirevision: true, ...structuredClone(figure.layout), template: template(this) };
    for (const [name, ticks] of classTicks(layout, this)) Object.assign(layout[name], ticks);
    await Plotly.react(this.plot, figure.data.map((trace) => spelled(trace, layout)), layout, this.#config());
    if (!this.plot.on) return;
    if (isNew) this.#listen();
    relabel(this);
    this.dataset.drawn = "";
  }

  #listen() {
    this.plot.on("plotly_relayout", () => relabel(this));
    this.plot.on("plotly_click", ({ points: [point] }) => {
      const detail = { x: point.x, y: point.y, custom: point.customdata };
      this.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail }));
    });
  }

  #config() {
    const filename = (this.getAttribute("aria-label") ?? "chart").replace(/[^\p{L}\p{N}]+/gu, "-");
    const save = (format, icon) => ({
      name: format,
      title: `Download as ${format.toUpperCase()}`,
      icon,
      click: (plot) => Plotly.downloadImage(plot, { format, filename, scale: format === "png" ? 2 : 1 }),
    });
    const lasso = this.figure.layout.dragmode === "lasso" ? ["lasso2d"] : [];
    return (this.config ??= {
      displaylogo: false,
      showTips: false,
      modeBarButtons: [[...lasso, "zoom2d", "resetScale2d"], [save("png", Plotly.Icons.camera), save("svg", Plotly.Icons.disk)]],
    });
  }
}

customElements.define("plot-chart", PlotChart);
