import type { Platform } from '../ports';
import type { ReportFailure } from '../transport/failure';
import { MemoryBus } from './bus';
import { LmdbDocuments } from './documents';
import { LmdbEventStore } from './events';
import { openFolder } from './folder';
import { MemoryJobs } from './jobs';
import { MemoryTraceQueue } from './queue';
import { LmdbTraceStore } from './traces';

export async function openEmbedded(dataFolder: string, report: ReportFailure): Promise<Platform> {
  const { root, close } = await openFolder(dataFolder);
  const jobs = new MemoryJobs(report);
  let closed: Promise<void> | undefined;
  return {
    events: new LmdbEventStore(root),
    traces: new LmdbTraceStore(root),
    documents: new LmdbDocuments(root),
    bus: new MemoryBus(report),
    queue: new MemoryTraceQueue(),
    jobs,
    unreachable: () => Promise.resolve([]),
    close: () => {
      jobs.close();
      return (closed ??= close());
    },
  };
}
