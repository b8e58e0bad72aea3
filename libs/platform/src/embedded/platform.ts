import type { RootDatabase } from 'lmdb';
import { Platform, type ReportFailure, type Stop } from '../ports';
import { MemoryBus } from './bus';
import { isDiskFull } from './disk';
import { LmdbDocuments } from './documents';
import { LmdbEventStore } from './events';
import { openFolder } from './folder';
import { MemoryJobs } from './jobs';
import { MemoryTraceQueue } from './queue';
import { LmdbTraceStore } from './traces';

export class EmbeddedPlatform extends Platform {
  readonly events: LmdbEventStore;
  readonly traces: LmdbTraceStore;
  readonly documents: LmdbDocuments;
  readonly bus: MemoryBus;
  readonly queue = new MemoryTraceQueue();
  readonly jobs: MemoryJobs;
  private closed?: Promise<void>;

  private constructor(
    private readonly folder: string,
    root: RootDatabase,
    private readonly closeFolder: Stop,
    report: ReportFailure,
  ) {
    super();
    this.events = new LmdbEventStore(root);
    this.traces = new LmdbTraceStore(root);
    this.documents = new LmdbDocuments(root);
    this.bus = new MemoryBus(report);
    this.jobs = new MemoryJobs(report);
  }

  static async open(dataFolder: string, report: ReportFailure): Promise<Platform> {
    const { root, close } = await openFolder(dataFolder);
    return new EmbeddedPlatform(dataFolder, root, close, report);
  }

  unreachable(): Promise<string[]> {
    return Promise.resolve(isDiskFull(this.folder) ? ["the data folder's disk, which is full"] : []);
  }

  close(): Promise<void> {
    this.jobs.close();
    return (this.closed ??= this.closeFolder());
  }
}
