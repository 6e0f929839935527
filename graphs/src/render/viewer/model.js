// The record, rearranged for drawing. Text from it reaches the page only as text, never as markup.

const { record, stats, colours } = JSON.parse(document.getElementById("data").textContent);

const criticalIds = new Set(stats.critical_path);
const tasks = record.actors
  .flatMap((actor, index) => [
    ...actor.segments.map((run) => ({ ...run, actor: index, label: null })),
    ...actor.fan_outs.flatMap(({ label, chunks }) => chunks.map((run) => ({ ...run, actor: index, label }))),
  ])
  .sort((a, b) => a.start_ns - b.start_ns || a.end_ns - b.end_ns);
const criticalTasks = tasks.filter((task) => criticalIds.has(task.id));

const tasksByWorker = Array.from({ length: record.workers }, () => []);
for (const task of tasks) tasksByWorker[task.worker].push(task);

const wall = (task) => task.end_ns - task.start_ns;

const fileName = (path) => path?.slice(path.lastIndexOf("/") + 1);
const shortSubject = (task) => [fileName(task.input), task.subject].filter(Boolean).join(" ");

function duration(ns) {
  const [value, unit] = ns < 999500 ? [ns / 1e3, "µs"] : ns < 9995e5 ? [ns / 1e6, "ms"] : [ns / 1e9, "s"];
  return `${value.toFixed((value < 99.95) + (value < 9.995))} ${unit}`;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// The tasks of a lane follow one another, so the first that ends after `time` is found by halving.
function firstEndingAfter(lane, time) {
  let [low, high] = [0, lane.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lane[middle].end_ns < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function describeTask(task) {
  const exclusive = (task.exclusive ?? []).reduce((sum, span) => sum + wall(span), 0);
  return [
    `${record.actors[task.actor].name}: ${task.label ?? "serial part"}`,
    task.input,
    task.subject,
    `${duration(wall(task))}, CPU ${duration(task.cpu_ns)}, ${counted(task.faults, "page fault")}`,
    exclusive && `${duration(exclusive)} on the exclusive resource`,
    `started at ${duration(task.start_ns)} on worker ${task.worker}, ${duration(task.start_ns - task.ready_ns)} after it was ready`,
    `task ${task.id}${criticalIds.has(task.id) ? ", on the critical path" : ""}`,
  ].filter(Boolean).join("\n");
}

function describePhase(phase) {
  return [
    phase.status === "done" ? phase.name : `${phase.name} (${phase.status})`,
    `${duration(phase.wall_ns)}, CPU ${duration(phase.cpu_ns)}, ${counted(phase.faults, "page fault")}`,
    `${duration(phase.serial_ns)} outside fan-outs, peak memory ${(phase.peak_rss_bytes / 2 ** 20).toFixed(1)} MiB`,
    ...phase.fan_outs.map((group) => `${group.label}: ${counted(group.tasks, "chunk")} in ${duration(group.wall_ns)}`),
  ].join("\n");
}
