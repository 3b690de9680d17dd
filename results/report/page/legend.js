/** Names a chart's lines, and gives their values under the pointer. A click on a name hides its line. */
class Legend {
  onToggle = () => {};

  constructor(lines, unit) {
    Object.assign(this, { lines, unit, time: html("b", {}), values: lines.map(() => html("b", {})) });
    this.element = html("div", { class: "legend" }, this.time, lines.map((line, i) => this.entry(line, i)));
  }

  entry(line, index) {
    const button = html("button", { "aria-pressed": true }, swatch(line.color), line.name, this.values[index]);
    button.onclick = () => {
      button.ariaPressed = button.ariaPressed !== "true";
      this.onToggle(index, button.ariaPressed === "true");
    };
    return button;
  }

  show(time) {
    this.time.textContent = time == null ? "" : moment(time);
    this.lines.forEach((line, i) => {
      this.values[i].textContent = time == null ? "" : this.unit.value(line.valueAt(time));
    });
  }
}
