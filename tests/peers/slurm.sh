#!/usr/bin/env bash
# Starts a private Slurm, and runs against it the tests in tests/peers/slurm: those named, or all.
set -euo pipefail
peers=$(dirname "$(realpath "$0")")

if ((EUID != 0)); then
  echo "Slurm runs jobs as other users, which needs root"
  exit 77
fi
(($#)) || set -- advice billing recording live stopped

# Not under TMPDIR: the path must be short, since it holds sockets, and open to the cluster's users.
cluster=$(mktemp -d /tmp/spent-slurm.XXXXXX)
export TZ=UTC PYTHONPATH=$peers:$peers/../../scripts
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}" "${!SACCT_@}"
# A cluster that does not start stops itself, and leaves its logs.
environment=$(CLUSTER_NODES=4 "$peers/slurm/cluster" start "$cluster")
trap '"$peers/slurm/cluster" stop "$cluster" && rm -rf "$cluster"' EXIT
eval "$environment"

umask 022
install "$(command -v spent)" "$cluster/bin/"
cd "$cluster/work"
cc -O1 -o use "$peers/slurm/use.c"
for test in "$@"; do python3 -B "$peers/slurm/$test.py"; done
