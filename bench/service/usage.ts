import { readFileSync } from 'node:fs';
import type { Daemon } from '../../test/harness/daemon';

/** The most that a process has held in memory, mapped files included. Linux only. */
export function peakMegabytes({ pid }: Daemon): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid ?? 0}/status`, 'utf8'))?.[1]) / 1000;
}

/** The processor time that it has used. */
export function cpuSeconds({ pid }: Daemon): number {
  const fields =
    readFileSync(`/proc/${pid ?? 0}/stat`, 'utf8')
      .split(') ')[1]
      ?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
