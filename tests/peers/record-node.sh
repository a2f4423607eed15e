#!/bin/bash
# Records a real Node program that has a worker thread.
source tests/peers/recording.bash

cat > app.js <<'J'
const { Worker, isMainThread } = require("node:worker_threads");
function burn() {
  const ran = () => parseInt(require("node:fs").readFileSync("/proc/thread-self/schedstat", "utf8"));
  for (const end = ran() + 6e8; ran() < end; ) for (let i = 0, x = 0; i < 1e6; i++) x += Math.sin(i);
}
function inMain() { burn(); }
function inWorker() { burn(); }
if (isMainThread) {
  console.log(JSON.stringify(process.argv.slice(2)));
  inMain();
  require("node:child_process").execSync("sleep 1");
  new Worker(__filename);
  process.exitCode = 6;
} else inWorker();
J
exits 6 spent record -o first -- node app.js "a b" --cpu-prof
says out '["a b","--cpu-prof"]'
takes inMain 0.6 first
takes inWorker 0.6 first
holds '[.rows[] | select(.name == "execSync").total] | add < 1e5' top first -n 0
holds '[.rows[] | select(.name == "execSync").total] | add > 4e5' top first -n 0 --metric idle
echo '{"scripts": {"build": "node app.js"}}' > package.json
npm_config_offline=true npm_config_update_notifier=false npm_config_cache=$scratch/npm \
  exits 6 spent record -o npm -- npm run build
takes inWorker 0.6 npm
echo "// edited" > app.js
exits 0 spent source first
says out "Math.sin(i)"

stopped TERM 143 -o killed -- node -e 'fs.writeFileSync("ready", ""); setInterval(() => {}, 1000)'
says err "node (unprofiled)"
echo "record with Node: passed"
