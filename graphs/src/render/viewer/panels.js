// The figures and tables around the timeline. A click on a row or an actor zooms to it.

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function fillTable(id, head, entries) {
  const body = entries.map(({ actor, title, cells: [name, ...rest], zoomTo }) => {
    const swatch = element("span");
    swatch.className = "swatch";
    swatch.style.background = colours[actor];
    const row = element("tr", element("td", swatch, name), ...rest.map((cell) => element("td", cell)));
    row.title = title ?? name;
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

const longestFirst = [...tasks].sort((a, b) => wall(b) - wall(a));
const taskEntry = (task, title, cells) =>
  ({ actor: task.actor, title, cells, zoomTo: () => showAround(task.start_ns, task.end_ns) });
fillTable("inputs", ["input", "tasks", "faults", "time"], stats.slowest_inputs.map(({ name, tasks, faults, work_ns }) => {
  const cells = [fileName(name), tasks, faults.toLocaleString("en"), duration(work_ns)];
  return taskEntry(longestFirst.find((task) => task.input === name), name, cells);
}));
fillTable("longest", ["task", "time"], longestFirst.slice(0, TABLE_ROWS).map((task) => {
  const name = [task.label ?? `${record.actors[task.actor].name}, serial part`, shortSubject(task)];
  return taskEntry(task, describeTask(task), [name.filter(Boolean).join(": "), duration(wall(task))]);
}));

for (const box of document.querySelectorAll("#graph .actor")) {
  box.addEventListener("click", () => showPhase(stats.phases[box.dataset.actor]));
}

drawTimeline();
