// Profiles a Node process or worker for `spent record`. NODE_OPTIONS names it, since Node 20 refuses
// --cpu-prof there.
const fs = require("node:fs");

/** @param {string} spool */
function profile(spool) {
  const session = new (require("node:inspector").Session)();
  const thread = fs.readlinkSync("/proc/thread-self").split("/").pop();
  let files = 0;

  const start = () => {
    const interval = Number(fs.readFileSync(`${spool}/node-microseconds`, "utf8"));
    session.post("Profiler.setSamplingInterval", { interval });
    session.post("Profiler.start");
  };
  // A session of a thread with itself answers at once.
  const save = () =>
    session.post("Profiler.stop", (error, result) => {
      if (error) return;
      const file = `${spool}/node-${process.pid}-${thread}-${++files}`;
      harmlessly(() => {
        fs.writeFileSync(file, JSON.stringify(result.profile));
        fs.renameSync(file, `${file}.cpuprofile`);
      });
    });

  session.connect();
  session.post("Profiler.enable");
  start();
  // A process that a signal kills keeps what was saved until then.
  setInterval(() => {
    save();
    harmlessly(start);
  }, 60_000).unref();
  process.once("exit", () => {
    save();
    session.disconnect();
  });
}

/**
 * A full disk, or a Node without an inspector, must not stop the program.
 * @param {() => void} work
 */
function harmlessly(work) {
  try {
    work();
  } catch {}
}

const spool = process.env.SPENT_SPOOL;
if (spool && fs.existsSync(`${spool}/node-microseconds`)) harmlessly(() => profile(spool));
