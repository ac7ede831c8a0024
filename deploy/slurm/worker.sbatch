#!/usr/bin/env bash
#SBATCH --job-name=regbench-worker
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@180
#
# One worker on a node of its own, until it is idle. docs/deployment.md lists
# the variables that it reads.
set -euo pipefail

# On the node's own disk, so that a later job there finds its builds. Other users
# can create folders in /var/tmp too.
export REGBENCH_CACHE=${REGBENCH_NODE_CACHE:-/var/tmp/regbench-$UID}
install -d -m 700 "$REGBENCH_CACHE"
[[ -O $REGBENCH_CACHE && ! -L $REGBENCH_CACHE ]] || {
  echo "$REGBENCH_CACHE belongs to another user; set REGBENCH_NODE_CACHE" >&2
  exit 2
}

"${REGBENCH:-regbench}" worker --state "$REGBENCH_CACHE/$SLURMD_NODENAME" \
  --jobs "$SLURM_CPUS_ON_NODE" --idle-seconds "${REGBENCH_IDLE_SECONDS:-300}" &
worker=$!

# Near the time limit it finishes its tasks. Cancelled or requeued, it hands
# them back at once.
trap 'kill -TERM "$worker"' USR1
trap 'kill -INT "$worker"' TERM
until wait "$worker"; do
  status=$?
  kill -0 "$worker" 2>/dev/null || exit "$status"
done
