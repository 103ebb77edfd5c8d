#!/usr/bin/env bash
# Three ranks on loopback give the bytes of one process, also after one of them has been killed.
# Usage: ranks.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

land=(--shape mountains --size 5000x3000 --threads 1)
on_loopback=(mpirun -n 3 --allow-run-as-root --oversubscribe
    --mca btl "self,tcp" --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo)

"$build/loam" generate alone.loam "${land[@]}"
"${on_loopback[@]}" "$build/loam-mpi" generate team.loam "${land[@]}"
diff -r alone.loam team.loam

# Each rank notes its process before it becomes loam-mpi.
# shellcheck disable=SC2016
"${on_loopback[@]}" bash -c 'echo $$ >"rank$OMPI_COMM_WORLD_RANK"; exec "$@"' - \
    "$build/loam-mpi" generate killed.loam "${land[@]}" >killed.log 2>&1 &
job=$!
until [[ -s rank1 ]] && compgen -G 'killed.loam/data/*.note' >/dev/null; do
    kill -0 $job
    sleep 0.005
done
kill -KILL "$(cat rank1)"
if wait $job || [[ -e killed.loam/world.json ]]; then
    echo "the job finished although a rank was killed" >&2
    exit 1
fi

# The first rank's lock goes when its process does, which can be a moment after mpirun has ended.
flock killed.loam true
"${on_loopback[@]}" "$build/loam-mpi" generate killed.loam "${land[@]}"
diff -r alone.loam killed.loam
"$build/loam" check killed.loam
