// browser_test.cpp adds this to a report. It uses the page as a reader would, and logs what it sees.

/** Axes, grids and marks are grey, and shading is pale, so a strong colour is data. */
function hasData(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let colored = 0;
  for (let i = 0; i < data.length; i += 4)
    colored += data[i + 3] > 100 && Math.abs(data[i] - data[i + 2]) > 32;
  return colored > canvas.width / 2;
}

function mouse(type, target, share) {
  const box = target.getBoundingClientRect();
  const at = { clientX: box.left + share * box.width, clientY: box.top + box.height / 2 };
  target.dispatchEvent(new MouseEvent(type, { ...at, bubbles: true }));
}

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const see = (what, value) => console.log(`saw ${what}: ${value};`);
const timeAxes = () =>
  all(".plot").map((plot) =>
    [...plot.querySelectorAll(".dygraph-axis-label-x")].map((label) => label.textContent).join(),
  );

see("sections", texts("h2").join(", "));
see(
  "charts",
  all("figure:has(canvas)")
    .filter((figure) => hasData(figure.querySelector("canvas")))
    .map((figure) => figure.querySelector("h3").textContent)
    .join(", "),
);
see("ring bands", all(".ring path").length);
see("intervals", all(".interval circle").length);
see("scales", all(".interval-scale:has(text + text)").length);
see("ranks", texts("section:first-of-type td:first-child").join());
see("limits", texts(".legend button:has(.dashes)").join());
see("events", [...new Set(all(".event-labels > div").map((label) => label.title))].join(" | "));
const [band] = all(".event-labels > div");
if (band) see("span", `${Math.round((100 * band.offsetWidth) / band.parentElement.clientWidth)}%`);
see("captions", texts("h2 + .note").join(" "));
see("verdict cells", all(".verdict-map [data-verdict]").length);
see("defaults", texts(".default").includes("seed = 1  # default"));

const plot = all(".plot canvas")[1];
if (plot) {
  mouse("mousemove", plot, 0.5);
  see(
    "every legend follow the pointer",
    texts(".chart .legend > b").every((time) => time.endsWith(" s")),
  );
  const [whole] = timeAxes();
  mouse("mousedown", plot, 0.3);
  mouse("mousemove", plot, 0.5);
  mouse("mouseup", plot, 0.5);
  see(
    "every chart zoom",
    timeAxes().every((axis) => axis !== whole),
  );
  mouse("dblclick", plot, 0.5);
  see(
    "every chart zoom out",
    timeAxes().every((axis) => axis === whole),
  );
}
for (const button of all(".legend button")) button.click();
for (const list of all("select")) {
  for (let i = 0; i < list.length; ++i) {
    list.selectedIndex = i;
    list.dispatchEvent(new Event("change"));
  }
}

see(
  "names as text",
  [...new Set(document.querySelector("main").textContent.match(/(?<=<img src=)\w/g))].sort().join(""),
);
see("images", all("img").length);
see("requests", performance.getEntriesByType("resource").length);
