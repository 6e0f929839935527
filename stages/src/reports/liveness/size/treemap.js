// Two trees of boxes over one report. Text from it reaches the page only as text, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const [canvas, tip] = [byId("map"), byId("tip")];
const pen = canvas.getContext("2d");

const HUES = [211, 29, 150, 270, 48, 188, 330, 8, 84, 235, 168, 300];
const TITLE_HEIGHT = 16;
const DEEPEST = 40;
const TABLE_ROWS = 100;

// Libraries of about one size lie side by side, and get different hues.
const hues = new Map([...report.libraries].sort((a, b) => b.own - a.own).map((library, rank) => [library, HUES[rank % HUES.length]]));
const colour = ({ library }, lightness) => `hsl(${hues.get(library) ?? 210} ${hues.get(library) ? 42 : 10}% ${lightness}%)`;

function bytes(count) {
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), 3);
  const value = count / 1024 ** power;
  return `${value.toFixed(power && value < 99.95 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

// A box has an entry of the report, an area in bytes, and boxes inside it that may leave some of that over.
const newBox = (entry, area, more) => ({ ...entry, area, children: [], ...more });
function put(box, parent) {
  box.parent = parent;
  if (box.area > 0) parent.children.push(box);
  return box;
}

function plant(view) {
  const all = report.live_bytes;
  const root = newBox({ name: "everything", own: all, retained: all }, all);
  const libraries = report.libraries.map((library) => newBox(library, library.own, { library }));
  const objects = report.objects.map((object) => newBox(object, object.own, {
    name: object.name.replace(/^.*\((.*)\)$|^.*\/(.*)$/, "$1$2"),
    file: object.name,
    library: report.libraries[object.library],
  }));
  const symbols = report.symbols.map((symbol) => newBox(symbol, view === "origin" ? symbol.own : symbol.retained, {
    file: objects[symbol.object]?.file,
    library: objects[symbol.object]?.library,
  }));
  if (view === "origin") {
    libraries.forEach((box) => put(box, root));
    objects.forEach((box, index) => put(box, libraries[report.objects[index].library]));
  }
  symbols.forEach((box) => put(box, (view === "origin" ? objects[box.object] : symbols[box.dominator]) ?? root));
  const boxes = [root, ...libraries, ...objects, ...symbols];
  boxes.forEach((box) => box.children.sort((a, b) => b.area - a.area));
  return { root, boxes: boxes.filter((box) => box.parent && box.area > 0) };
}

// Fills the rectangle with strips of boxes. A strip grows for as long as that makes its boxes squarer.
function squarify({ area, children }, { x, y, width, height }, place) {
  const scale = (width * height) / area;
  for (let first = 0; first < children.length && children[first].area * scale >= 2;) {
    const [side, largest] = [Math.min(width, height), children[first].area * scale];
    let [end, sum, worst] = [first, 0, Infinity];
    for (; end < children.length; end++) {
      const smallest = children[end].area * scale;
      const square = ((sum + smallest) / side) ** 2;
      const ratio = Math.max(largest / square, square / smallest);
      if (ratio > worst) break;
      [sum, worst] = [sum + smallest, ratio];
    }
    const [isColumn, thickness] = [width >= height, sum / side];
    for (let along = 0; first < end; first++) {
      const length = (children[first].area * scale) / thickness;
      place(children[first], isColumn
        ? { x, y: y + along, width: thickness, height: length }
        : { x: x + along, y, width: length, height: thickness });
      along += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
}

function fitted(text, width) {
  // A name that is too long loses its arguments and outer scopes first.
  if (text.length * 6 > width) text = text.replace("(anonymous namespace)::", "").replace(/(?<=\w)[(<].*/, "").replace(/(\w+::)+(?=\w+::)|\b[a-z]+::/, "");
  text = text.slice(0, width / 3);
  const full = pen.measureText(text).width;
  return full <= width ? text : `${text.slice(0, Math.max(0, Math.floor((text.length * width) / full) - 2))}…`;
}

let [tree, shown, drawn] = [];
const isFound = (box) => byId("search").value && box.name.includes(byId("search").value);

function paint(box, frame, depth) {
  const { x, y, width, height } = frame;
  drawn.push({ box, ...frame });
  const hasTitle = width > 44 && height > TITLE_HEIGHT;
  const isOpen = box.children.length && depth < DEEPEST && width > 12 && height > 12;
  pen.fillStyle = isFound(box) ? "#ffe14d" : colour(box, isOpen ? 68 + 8 * (depth % 2) : 85);
  pen.fillRect(x, y, width, height);
  pen.strokeStyle = isOpen ? colour(box, 42) : "#fff";
  pen.lineWidth = 0.6;
  pen.strokeRect(x + 0.3, y + 0.3, width - 0.6, height - 0.6);
  if (hasTitle) {
    const size = width > 130 ? `  ${bytes(box.area)}` : "";
    pen.fillStyle = "#1c232b";
    pen.fillText(fitted(box.name, width - 8 - pen.measureText(size).width) + size, x + 4, y + 12);
  }
  if (!isOpen) return;
  const top = hasTitle ? TITLE_HEIGHT : 2;
  const inside = { x: x + 2, y: y + top, width: width - 4, height: height - top - 2 };
  if (inside.height > 3) squarify(box, inside, (child, place) => paint(child, place, depth + 1));
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function tableRow(box) {
  const swatch = element("span", { className: "swatch", style: `background: ${colour(box, 62)}` });
  const cells = [[swatch, box.name], [bytes(box.own)], [bytes(box.retained)]].map((cell) => element("td", {}, ...cell));
  return element("tr", { title: box.name, onclick: () => show(box) }, ...cells);
}

// A box with nothing inside is shown among its neighbours.
function show(box) {
  shown = box.children.length ? box : box.parent ?? box;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px Helvetica, Arial, sans-serif";
  drawn = [];
  paint(shown, { x: 0, y: 0, width, height }, 1);

  const trail = [];
  for (let at = shown; at && trail.length < 8; at = at.parent) trail.unshift(at);
  trail[0] = tree.root;
  byId("trail").replaceChildren(...trail.map((at) => element("button", { onclick: () => show(at) }, at.name)));
  const listed = byId("search").value ? tree.boxes.filter(isFound) : shown.children;
  byId("listed").textContent = byId("search").value ? `${listed.length} found` : "largest inside";
  byId("rows").replaceChildren(...listed.slice(0, TABLE_ROWS).map(tableRow));
}

function showView() {
  tree = plant(byId("controls").view.value);
  show(tree.root);
}

const boxAt = ({ offsetX, offsetY }) =>
  drawn.findLast(({ x, y, width, height }) => x <= offsetX && offsetX < x + width && y <= offsetY && offsetY < y + height)?.box;

canvas.addEventListener("click", (event) => {
  const box = boxAt(event) ?? shown;
  show(box === shown ? box.parent ?? box : box);
});
canvas.addEventListener("pointermove", (event) => {
  const box = boxAt(event);
  tip.hidden = !box;
  if (!box) return;
  const share = ((100 * box.retained) / Math.max(report.live_bytes, 1)).toFixed(2);
  const figures = `own ${bytes(box.own)}, retained ${bytes(box.retained)} (${share}%)`;
  tip.textContent = [box.name.slice(0, 600), box.file, figures].filter(Boolean).join("\n");
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8))}px`;
});
canvas.addEventListener("pointerleave", () => (tip.hidden = true));
byId("search").addEventListener("input", () => show(shown));
byId("controls").addEventListener("change", (event) => event.target.name === "view" && showView());
byId("controls").addEventListener("submit", (event) => event.preventDefault());
addEventListener("resize", () => show(shown));

byId("output").textContent = report.output;
byId("about").textContent = [
  `${bytes(report.live_bytes)} live`,
  "click a box to open it, and its title to go back",
  !report.gc_sections && "linked without --gc-sections, so nothing retains anything else",
].filter(Boolean).join(" · ");
showView();
