// The timeline. It is a canvas and draws at most about one rectangle for each pixel of a lane, so
// its speed does not depend much on the number of tasks.

const canvas = document.getElementById("timeline");
const pen = canvas.getContext("2d");
const tip = document.getElementById("tip");

const GUTTER = 138;
const AXIS = 22;
const [INK, FAINT, RULE, RED] = ["#1c232b", "#5a6470", "#e6e9ed", "#c0392b"];

const whole = Math.max(record.wall_ns, 1);
const view = { from: 0, to: whole, width: 0 };
const toX = (time) => GUTTER + ((time - view.from) / (view.to - view.from)) * view.width;
const toTime = (x) => view.from + ((x - GUTTER) / view.width) * (view.to - view.from);

// Shapes that meet between two device pixels would show a seam.
const snap = (x) => Math.round(x * devicePixelRatio) / devicePixelRatio;

// A row has a label, a height, a way to draw itself, and a way to say what lies at a given time.
const rows = [];
let height = AXIS;
function addRow(row, gapAbove = 0) {
  rows.push({ ...row, top: height + gapAbove });
  height += gapAbove + row.height;
}

stats.phases
  .map((phase, actor) => ({ phase, actor }))
  .filter(({ phase }) => phase.status !== "cancelled")
  .sort((a, b) => a.phase.start_ns - b.phase.start_ns)
  .forEach(({ phase, actor }) => addRow(phaseRow(phase, actor)));
const laneHeight = Math.max(4, Math.min(30, Math.floor(280 / record.workers)));
const labelEvery = 2 ** Math.ceil(Math.log2(Math.max(1, 13 / laneHeight)));
tasksByWorker.forEach((lane, worker) => {
  addRow(laneRow(worker % labelEvery ? "" : `worker ${worker}`, lane, laneHeight), worker ? 0 : 16);
});
addRow({ ...laneRow("critical path", criticalTasks, 14), ink: RED }, 10);
addRow({ label: "busy workers", height: 84, draw: drawParallelism, describe: describeParallelism }, 18);
height += 8;

function bar(from, to, top, barHeight) {
  const left = Math.max(toX(from), GUTTER - 1);
  const width = Math.min(toX(to), GUTTER + view.width + 1) - left;
  if (width >= 0) pen.fillRect(left, top, Math.max(width > 5 ? width - 0.7 : width, 0.7), barHeight);
}

function phaseRow(phase, actor) {
  const end = phase.start_ns + phase.wall_ns;
  const draw = (top) => {
    pen.fillStyle = colours[actor];
    bar(phase.start_ns, end, top + 3, 10);
    const fitsAfter = toX(end) + 56 < GUTTER + view.width;
    if (end < view.from || phase.start_ns > view.to) return;
    pen.fillStyle = FAINT;
    pen.textAlign = fitsAfter ? "left" : "right";
    pen.fillText(duration(phase.wall_ns), fitsAfter ? toX(end) + 6 : toX(phase.start_ns) - 6, top + 8.5);
  };
  return { label: phase.name, height: 16, draw, describe: () => describePhase(phase) };
}

function laneRow(label, lane, rowHeight) {
  const barHeight = rowHeight - (rowHeight > 8 ? 2 : 0.5);
  const draw = (top) => {
    let painted = -Infinity;
    for (let at = firstEndingAfter(lane, view.from); lane[at]?.start_ns <= view.to; at++) {
      const task = lane[at];
      if (toX(task.end_ns) < painted + 0.5) continue;
      const left = snap(Math.max(toX(task.start_ns) - 0.5, painted, GUTTER - 1));
      painted = Math.max(snap(Math.min(toX(task.end_ns), GUTTER + view.width + 1)), left + 1 / devicePixelRatio);
      const width = painted - left;
      pen.fillStyle = colours[task.actor];
      pen.fillRect(left, top, width, barHeight);
      pen.fillStyle = "#fff6";
      if (width > 4) pen.fillRect(painted, top, -1 / devicePixelRatio, barHeight);
      pen.fillStyle = INK;
      for (const span of task.exclusive ?? []) bar(span.start_ns, span.end_ns, top + barHeight * 0.85, barHeight * 0.15);
      if (width > 50 && barHeight > 11) {
        pen.fillStyle = "#fff";
        pen.textAlign = "left";
        pen.fillText(fitted(shortSubject(task) || (task.label ?? "serial"), width - 8), left + 4, top + barHeight / 2);
      }
    }
  };
  const describe = (time) => {
    const slack = (2 * (view.to - view.from)) / view.width;
    const near = [lane[firstEndingAfter(lane, time)], lane[firstEndingAfter(lane, time - slack)]];
    const task = near.find((task) => task?.start_ns <= time) ?? near.find((task) => task?.start_ns <= time + slack);
    return task && describeTask(task);
  };
  return { label, height: rowHeight, draw, describe };
}

function fitted(text, width) {
  const full = pen.measureText(text).width;
  return full <= width ? text : `${text.slice(0, Math.max(0, Math.floor((text.length * width) / full) - 2))}…`;
}

// For each column of pixels, the mean number of workers that each actor kept busy, stacked.
function drawParallelism(top, rowHeight) {
  const columns = Math.ceil(view.width * devicePixelRatio);
  const toColumn = (time) => (toX(time) - GUTTER) * devicePixelRatio;
  const busy = record.actors.map(() => new Float32Array(columns));
  for (const task of tasks) {
    const [left, right] = [Math.max(toColumn(task.start_ns), 0), Math.min(toColumn(task.end_ns), columns)];
    for (let column = Math.floor(left); column < right; column++) {
      busy[task.actor][column] += Math.min(right, column + 1) - Math.max(left, column);
    }
  }
  const stacked = new Float32Array(columns);
  busy.forEach((means, actor) => {
    pen.fillStyle = colours[actor];
    means.forEach((mean, column) => {
      if (mean <= 0) return;
      const thickness = (mean / record.workers) * rowHeight;
      stacked[column] += thickness;
      const left = snap(GUTTER) + column / devicePixelRatio;
      pen.fillRect(left, top + rowHeight - stacked[column], 1 / devicePixelRatio, thickness);
    });
  });
  pen.fillStyle = FAINT;
  pen.fillRect(GUTTER, top + rowHeight, view.width, 1);
}

function describeParallelism(time) {
  const busy = tasksByWorker.filter((lane) => lane[firstEndingAfter(lane, time)]?.start_ns <= time);
  return `${counted(busy.length, "busy worker")} at ${duration(time)}`;
}

function drawAxis() {
  const rough = ((view.to - view.from) * 90) / view.width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const [scale, unit] = view.to < 1e6 ? [1e3, "µs"] : [1e6, "ms"];
  const decimals = Math.max(0, Math.ceil(Math.log10(scale / step) - 1e-9));
  pen.textAlign = "center";
  for (let tick = Math.ceil(view.from / step) * step; tick <= view.to; tick += step) {
    pen.fillStyle = RULE;
    pen.fillRect(Math.round(toX(tick)), AXIS - 4, 1, height - AXIS - 4);
    pen.fillStyle = FAINT;
    pen.fillText(`${(tick / scale).toFixed(decimals)} ${unit}`, toX(tick), 9);
  }
}

function drawTimeline() {
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  view.width = Math.max(canvas.clientWidth - GUTTER - 24, 1);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px Helvetica, Arial, sans-serif";
  pen.textBaseline = "middle";
  drawAxis();
  pen.textAlign = "right";
  for (const row of rows) {
    pen.fillStyle = row.ink ?? INK;
    pen.fillText(fitted(row.label, GUTTER - 10), GUTTER - 8, row.top + row.height / 2);
  }
  const chart = rows.at(-1);
  pen.fillStyle = FAINT;
  pen.fillText(record.workers, GUTTER - 8, chart.top + 3);
  pen.fillText(0, GUTTER - 8, chart.top + chart.height);
  pen.rect(GUTTER, 0, view.width + 1, height);
  pen.clip();
  for (const row of rows) row.draw(row.top, row.height);
}

let frame = 0;
function show(from, to) {
  const length = Math.min(Math.max(to - from, 1000), whole);
  view.from = Math.min(Math.max(from, 0), whole - length);
  view.to = view.from + length;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(drawTimeline);
}

function showAround(from, to) {
  const margin = (to - from) * 0.15;
  show(from - margin, to + margin);
}

const zoom = (at, factor) => show(at - (at - view.from) * factor, at + (view.to - at) * factor);
const pan = (share) => show(view.from + share * (view.to - view.from), view.to + share * (view.to - view.from));

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / view.width);
  else zoom(toTime(event.offsetX), Math.exp(event.deltaY * (event.deltaMode ? 0.05 : 0.002)));
}, { passive: false });

canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons) pan(-event.movementX / view.width);
  const row = rows.find(({ top, height }) => event.offsetY >= top && event.offsetY < top + height);
  const text = !event.buttons && event.offsetX >= GUTTER && row?.describe(toTime(event.offsetX));
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8))}px`;
});
canvas.addEventListener("pointerleave", () => (tip.hidden = true));
canvas.addEventListener("dblclick", () => show(0, whole));
canvas.addEventListener("keydown", (event) => {
  const middle = (view.from + view.to) / 2;
  const actions = {
    "+": () => zoom(middle, 0.5),
    "-": () => zoom(middle, 2),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
    0: () => show(0, whole),
  };
  actions[event.key]?.();
});
addEventListener("resize", () => show(view.from, view.to));
