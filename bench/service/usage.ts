import { readFileSync } from 'node:fs';
import type { Daemon } from '../../scripts/cluster/daemon';
import type { Service } from '../../test/harness/service';
import type { Figure } from '../benchmark';

export function megabytes({ pid }: Daemon, field: 'VmHWM' | 'RssAnon'): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid ?? 0}/status`, 'utf8'))?.[1]) / 1000;
}

/** Watches the largest process, until the function that it gives is called. Linux only. */
export function watchMemory({ processes, cluster }: Service): (when?: string) => Figure[] {
  const largest = (field: 'VmHWM' | 'RssAnon'): number => Math.max(...processes.map((each) => megabytes(each, field)));
  let own = 0;
  const timer = setInterval(() => (own = Math.max(own, largest('RssAnon'))), 50).unref();
  return (when = '') => {
    clearInterval(timer);
    const name = cluster ? 'the largest service' : 'the embedded server';
    // The chart's limit. The embedded server's database file is mapped, and the system can take those pages back.
    const bound = { unit: 'MB', mustReach: { atMost: 512 } };
    return [
      {
        what: `peak resident memory of ${name}${when}`,
        value: largest('VmHWM'),
        ...(cluster ? bound : { unit: 'MB' }),
      },
      { what: 'the same without mapped files, sampled', value: own, ...bound },
    ];
  };
}

/** The processor time that it has used. */
export function cpuSeconds({ pid }: Daemon): number {
  const fields =
    readFileSync(`/proc/${pid ?? 0}/stat`, 'utf8')
      .split(') ')[1]
      ?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** For each service, the processor time of its replicas. */
export function timesOf({ processes, servers }: Service): Map<string, number[]> {
  const times = new Map<string, number[]>();
  for (const each of [...processes, ...(servers ? [servers.mongodb, servers.nats, servers.redis] : [])]) {
    times.set(each.options.name, [...(times.get(each.options.name) ?? []), cpuSeconds(each)]);
  }
  return times;
}
