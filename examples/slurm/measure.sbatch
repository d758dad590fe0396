#!/bin/sh
# Times one shard of the kernels in each task of a job array.
#
#   sbatch --array=1-8 measure.sbatch DIR DEVICE [FLAG | PATH]...
#
# Task I writes the dataset DIR/shard-I. The other arguments go to "loopcast dataset measure".
# A task that is requeued or submitted again resumes.
#
#SBATCH --job-name=loopcast-measure
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=00:30:00
#SBATCH --output=loopcast-%A-%a.log
set -eu

dir=${1:?name the folder for the shards}
device=${2:?name the device file of the nodes}
shift 2
task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
# To repeat some tasks only, as with --array=3,7, export the first submission's count as SHARDS.
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

exec "${LOOPCAST:-loopcast}" dataset measure --shard "$task/$shards" -o "$dir/shard-$task" \
  --device "$device" --run "slurm-$SLURM_ARRAY_JOB_ID-$task" "$@"
