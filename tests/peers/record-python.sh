#!/bin/bash
# Records real Python programs: Debian's Python in a virtual environment, and 3.8 in a conda environment.
conda=$PWD/build/conda/bin
# shellcheck source=tests/peers/recording.bash
source tests/peers/recording.bash

if [ ! -x "$conda/py-spy" ]; then
  echo "py-spy is not installed; scripts/install-py-spy says why"
  exit 77
fi
cat > train.py <<'P'
import multiprocessing, sys, threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(20000))
def load(seconds): burn(seconds)
def in_thread(): burn(0.6)
def in_worker(seconds): burn(seconds)
if __name__ == "__main__":
    print(sys.argv[1:])
    load(6)
    thread = threading.Thread(target=in_thread)
    if sys.argv[1] == "fork": thread.start(); thread.join()
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        pool.map(in_worker, [1, 1], chunksize=1)
    sys.exit(3)
P
/usr/bin/python3 -m venv --without-pip venv
mkdir tools
ln -s "$conda/py-spy" tools/

PATH=/usr/bin:/bin exits 3 "$(command -v spent)" record -o bare -- venv/bin/python -c 'sum(range(30000000)); exit(3)'
says err "install py-spy"

export PATH=$PWD/tools:$PATH
exits 3 spent record -o fork -- venv/bin/python train.py fork --token=s3cret
[ "$(cat out)" = "['fork', '--token=s3cret']" ] || fail "the output is not the program's alone: $(cat out)"
takes load 6 fork
takes in_thread 0.6 fork --track " thread "
takes in_worker 2 fork
holds 'all(.rows[]; .name | test("s3cret|process") | not)' top fork -n 0

exits 3 spent record -o spawn --cores 2 -- bash -c "'$conda/python3.8' train.py spawn"
takes in_worker 2 spawn
idles_at train.py 11 spawn
holds '[.rows[] | select(.file | endswith("train.py"))] | length == 1' top spawn --by file -n 0
echo "record with Python: passed"
