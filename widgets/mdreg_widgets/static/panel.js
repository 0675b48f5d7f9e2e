// One panel of a page: its charts, tables and sentence, and whether they are up to date.

// On a phone or a board the tasks are below their figure, so the question comes along. It stands
// above the figure, in the page's flow, so it covers nothing and stays with that figure.
function showTaskNote(piece, button) {
  const figure = piece.querySelector(".mdreg-main");
  figure.querySelector(".mdreg-note")?.remove();
  if (button.getBoundingClientRect().left >= figure.getBoundingClientRect().right) return;
  const note = Object.assign(document.createElement("div"), { className: "mdreg-note", role: "status" });
  const dismiss = Object.assign(document.createElement("button"), { textContent: "Dismiss" });
  dismiss.onclick = () => note.remove();
  note.append(button.nextElementSibling.cloneNode(true), dismiss);
  figure.prepend(note);
  figure.scrollIntoView({ behavior: "smooth" });
}

class Panel {
  constructor(page, element) {
    this.page = page;
    this.element = element;
    this.name = element.dataset.panel;
    this.opening = JSON.parse(element.dataset.opening);
    this.charts = [];
    this.progress = 0;
    this.askedAt = 0;
  }

  // Everything that a frame depends on.
  key(values = this.page.values, revision = this.page.revision, projector = this.page.projector) {
    const own = Object.keys(this.opening.values).map((name) => values[name]);
    return JSON.stringify([own, revision, projector]);
  }

  get stale() {
    return this.shownKey !== this.key();
  }

  get inView() {
    const { top, bottom } = this.element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  open() {
    const { values, revision, frame } = this.opening;
    const key = this.key(values, revision, false);
    if (!this.shownKey && key === this.key()) this.show(frame, key);
  }

  show(frame, key) {
    this.element.querySelector(".mdreg-still")?.remove();
    const stage = this.element.querySelector(".mdreg-stage");
    const tables = stage.lastElementChild;
    const empty = !frame.charts.length && !frame.tables;
    // A sentence takes the place of the charts, so the page does not jump under the pointer.
    stage.style.minHeight = empty && this.shownKey ? `${stage.offsetHeight}px` : "";
    while (this.charts.length > frame.charts.length) this.charts.pop().remove();
    frame.charts.forEach((chart, index) => {
      if (!this.charts[index]) tables.before((this.charts[index] = new Chart(this.page)).element);
      this.charts[index].show(chart);
    });
    setHtml(tables, frame.tables);
    setHtml(this.element.querySelector(".mdreg-summary"), frame.summary);
    this.element.style.setProperty("--zoom", frame.zoom);
    this.element.classList.toggle("empty", empty);
    this.element.classList.toggle("failed", frame.failed);
    this.element.querySelector("progress").value = this.progress = frame.progress;
    this.page.shade(frame.feasible);
    this.shownKey = key;
    this.showState();
  }

  showState() {
    if (!this.shownKey) return;
    const state = this.stale ? "stale" : this.progress < 1 ? "refining" : "ready";
    this.element.dataset.state = state;
    this.element.ariaBusy = state !== "ready";
  }
}
