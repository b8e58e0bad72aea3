import type { Platform, PlatformTarget } from '../ports';
import { within } from '../transport/deadline';
import type { ReportFailure } from '../transport/failure';
import { BullJobs } from './jobs';
import { Database, isOutage } from './mongodb/database';
import { MongoDocuments } from './mongodb/documents';
import { MongoEventStore } from './mongodb/events';
import { MongoTraceStore } from './mongodb/traces';
import { NatsBus } from './nats/bus';
import { NatsLink } from './nats/link';
import { JetStreamTraceQueue } from './nats/queue';

type ClusterTarget = Exclude<PlatformTarget, { dataFolder: string }>;

/** Less than a readiness probe waits. */
const pingMs = 2_000;

/** Opens while a server is down, and connects when it is back. Wrong MongoDB credentials and newer data are refused. */
export async function openCluster(target: ClusterTarget, report: ReportFailure): Promise<Platform> {
  const database = new Database(target.mongodbUrl);
  const link = new NatsLink(target.natsUrl, report);
  const jobs = new BullJobs(target.redisUrl, report);
  let closed: Promise<unknown> | undefined;
  const close = async (): Promise<void> => {
    await (closed ??= jobs.close().finally(() => Promise.all([link.close(), database.close()])));
  };

  const prepared = database.collections().catch((error: unknown) => {
    if (!isOutage(error)) throw error;
    report(error, 'MongoDB cannot be reached');
  });
  try {
    await Promise.all([prepared, link.tried, within(pingMs, 'Redis', jobs.tried).catch(() => undefined)]);
  } catch (error) {
    await close();
    throw error;
  }

  return {
    events: new MongoEventStore(database),
    traces: new MongoTraceStore(database),
    documents: new MongoDocuments(database),
    bus: new NatsBus(link, report),
    queue: new JetStreamTraceQueue(link, report),
    jobs,
    async unreachable() {
      const mongodb = await within(pingMs, 'MongoDB', database.ping()).then(
        () => true,
        () => false,
      );
      const reachable = { NATS: link.current !== undefined, MongoDB: mongodb, Redis: jobs.reachable };
      return Object.entries(reachable).flatMap(([name, up]) => (up ? [] : [name]));
    },
    close,
  };
}
