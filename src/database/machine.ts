/** What this process may use of the machine, which in a container is less than the machine has. */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';

/** The files that give the CPU quota and then its period, under cgroup v2 and under v1. */
const CPU_QUOTA_FILES = [
  ['/sys/fs/cgroup/cpu.max'],
  ['/sys/fs/cgroup/cpu/cpu.cfs_quota_us', '/sys/fs/cgroup/cpu/cpu.cfs_period_us'],
];

/** Node 20 counts the cores that the process may run on, but overlooks a quota such as Docker's `--cpus`. */
export function usableCores(): number {
  const files = CPU_QUOTA_FILES.find((candidates) => candidates.every((file) => existsSync(file))) ?? [];
  const [quota, period] = files.flatMap((file) => readFileSync(file, 'utf8').trim().split(' ')).map(Number);
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY);
}

export function usableMemoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}
