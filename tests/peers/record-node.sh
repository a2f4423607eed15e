#!/bin/bash
# Records a real Node program that has a worker thread.
source tests/peers/recording.bash

cat > app.js <<'J'
const { Worker, isMainThread } = require("node:worker_threads");
function inMain() { for (const end = Date.now() + 200; Date.now() < end; ); }
function inWorker() { for (const end = Date.now() + 200; Date.now() < end; ); }
if (isMainThread) {
  console.log(JSON.stringify(process.argv.slice(2)));
  new Worker(__filename);
  inMain();
  process.exitCode = 6;
} else inWorker();
J
exits 6 spent record -o first -- node app.js "a b" --cpu-prof
says out '["a b","--cpu-prof"]'
samples=$(jq -s 'map(.samples | length) | add' first/*.cpuprofile)
holds ".metric.total == $samples and any(.rows[]; .name == \"inMain\") and any(.rows[]; .name == \"inWorker\")" \
  top first --metric samples -n 0
echo "// edited" > app.js
exits 0 spent source first
says out "function inMain"

stopped TERM 143 -o killed -- node -e 'fs.writeFileSync("ready", ""); setInterval(() => {}, 1000)'
says err "process.exit()"
echo "record with Node: passed"
