#!/usr/bin/env bash
# Reweights one event file on eight GPUs of two nodes: sbatch reweight.sbatch
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:30:00
set -euo pipefail

# Without --kill-on-bad-exit, the other ranks could wait for a killed one until the time is up.
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  feynjit reweight events.lhe.gz -o reweighted.lhe.gz --reweight-card reweight_card.dat --backend cuda
