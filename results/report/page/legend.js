/** Names a chart's lines, and gives their values under the pointer. A click on a name hides its line. */
class Legend {
  constructor(lines, unit, onToggle) {
    Object.assign(this, {
      lines,
      unit,
      onToggle,
      time: html("b", {}),
      values: lines.map(() => html("b", {})),
    });
    this.element = html(
      "div",
      { class: "legend" },
      this.time,
      lines.map((line, i) => this.entry(line, i)),
    );
  }

  entry(line, index) {
    const key = line.isLimit
      ? html("span", { class: "dashes", style: `color: ${line.color}` })
      : swatch(line.color);
    const button = html("button", {}, key, line.name, this.values[index]);
    button.onclick = () => this.onToggle(index, !button.classList.toggle("off"));
    return button;
  }

  show(time) {
    this.time.textContent = time == null ? "" : moment(time);
    this.lines.forEach((line, i) => {
      this.values[i].textContent = time == null ? "" : this.unit.value(line.valueAt(time));
    });
  }
}
