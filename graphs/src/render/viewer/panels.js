// The figures and tables around the timeline. A click on a row or an actor zooms to it.

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function fillTable(id, head, entries) {
  const body = entries.map(({ actor, cells: [name, ...rest], zoomTo }) => {
    const swatch = element("span");
    swatch.className = "swatch";
    swatch.style.background = colours[actor];
    const row = element("tr", element("td", swatch, name), ...rest.map((cell) => element("td", cell)));
    row.title = name;
    row.addEventListener("click", zoomTo);
    return row;
  });
  const heading = element("tr", ...head.map((cell) => element("th", cell)));
  document.getElementById(id).append(element("thead", heading), element("tbody", ...body));
}

const showPhase = (phase) => showAround(phase.start_ns, phase.start_ns + phase.wall_ns);
const percent = (part, all) => `${((100 * part) / Math.max(all, 1)).toFixed(1)}%`;
const TABLE_ROWS = 10;

const failures = stats.phases.filter(({ status }) => status === "failed" || status === "panicked");
document.getElementById("about").textContent = [
  `${counted(stats.tasks, "task")} on ${counted(stats.workers, "worker")}`,
  record.schedule,
  ...failures.map(({ name, status }) => `${name} ${status}`),
].join(" · ");

const figures = [
  ["wall", duration(stats.wall_ns), "From the start of the run to its end"],
  ["work", duration(stats.work_ns), "All tasks added up"],
  ["span", duration(stats.span_ns), "The critical path: the longest chain of tasks"],
  ["work / span", stats.parallelism.toFixed(1), "The most that workers can speed the run up"],
  ["work / exclusive", stats.exclusive_bound?.toFixed(1), "The bound from the exclusive resource, drawn as a dark underline"],
  ["serial", percent(stats.serial_ns, stats.work_ns), "Work outside fan-outs"],
  ["idle", percent(stats.idle_ns, stats.wall_ns * stats.workers), "The workers' time with nothing to run"],
  ["page faults", stats.faults.toLocaleString("en"), "Minor and major"],
];
for (const [name, value, title] of figures.filter(([, value]) => value)) {
  const figure = element("div", element("dt", name), element("dd", value));
  document.getElementById("figures").append(Object.assign(figure, { title }));
}

fillTable("critical", ["actor", "on the path", "share"], stats.phases
  .map((phase, actor) => ({ phase, actor }))
  .filter(({ phase }) => phase.critical_ns > 0)
  .sort((a, b) => b.phase.critical_ns - a.phase.critical_ns)
  .slice(0, TABLE_ROWS)
  .map(({ phase, actor }) => ({
    actor,
    cells: [phase.name, duration(phase.critical_ns), percent(phase.critical_ns, stats.span_ns)],
    zoomTo: () => showPhase(phase),
  })));

// The tasks that share a subject are added up, across actors. A task without one stands alone.
const subjects = new Map();
for (const task of tasks) {
  const name = task.subject ?? `${task.id} (${task.label ?? "serial"})`;
  const sum = subjects.get(name) ?? { name, ns: 0, faults: 0, tasks: 0, longest: task };
  Object.assign(sum, { ns: sum.ns + wall(task), faults: sum.faults + task.faults, tasks: sum.tasks + 1 });
  if (wall(task) > wall(sum.longest)) sum.longest = task;
  subjects.set(name, sum);
}
fillTable("slowest", ["subject", "tasks", "faults", "time"], [...subjects.values()]
  .sort((a, b) => b.ns - a.ns)
  .slice(0, TABLE_ROWS)
  .map(({ name, ns, faults, tasks, longest }) => ({
    actor: longest.actor,
    cells: [name, tasks, faults.toLocaleString("en"), duration(ns)],
    zoomTo: () => showAround(longest.start_ns, longest.end_ns),
  })));

for (const box of document.querySelectorAll("#graph .actor")) {
  box.addEventListener("click", () => showPhase(stats.phases[box.dataset.actor]));
}

drawTimeline();
