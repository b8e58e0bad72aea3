import { Platform, type ReportFailure } from '../ports';
import { withDeadline } from '../transport/deadline';
import { BullJobs } from './jobs';
import { Database, isOutage } from './mongodb/database';
import { MongoDocuments } from './mongodb/documents';
import { MongoEventStore } from './mongodb/events';
import { MongoTraceStore } from './mongodb/traces';
import { NatsBus } from './nats/bus';
import { NatsLink } from './nats/link';
import { JetStreamTraceQueue } from './nats/queue';
import { checkTarget, type ClusterTarget } from './target';

/** Less than a readiness probe waits. */
const pingMs = 2_000;

export class ClusterPlatform extends Platform {
  readonly events: MongoEventStore;
  readonly traces: MongoTraceStore;
  readonly documents: MongoDocuments;
  readonly bus: NatsBus;
  readonly queue: JetStreamTraceQueue;
  readonly jobs: BullJobs;
  private readonly database: Database;
  private readonly link: NatsLink;
  private closed?: Promise<void>;

  private constructor(target: ClusterTarget, report: ReportFailure) {
    super();
    this.database = new Database(target.mongodbUrl);
    this.link = new NatsLink(target.natsUrl, report, target.natsCreds);
    this.events = new MongoEventStore(this.database);
    this.traces = new MongoTraceStore(this.database);
    this.documents = new MongoDocuments(this.database);
    this.bus = new NatsBus(this.link, report);
    this.queue = new JetStreamTraceQueue(this.link, report);
    this.jobs = new BullJobs(target.redisUrl, report);
  }

  /** Opens while a server is down, and connects when it is back. Wrong MongoDB credentials and newer data are refused. */
  static async open(target: ClusterTarget, report: ReportFailure): Promise<Platform> {
    checkTarget(target);
    const platform = new ClusterPlatform(target, report);
    const { database, link, jobs } = platform;
    const prepared = database.collections().catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      report(error, 'MongoDB cannot be reached');
    });
    try {
      await Promise.all([prepared, link.tried, withDeadline(pingMs, 'Redis', jobs.tried).catch(() => undefined)]);
      return platform;
    } catch (error) {
      await platform.close();
      throw error;
    }
  }

  async unreachable(): Promise<string[]> {
    const [ping] = await Promise.allSettled([withDeadline(pingMs, 'MongoDB', this.database.ping())]);
    const reachable = {
      NATS: Boolean(this.link.current),
      MongoDB: ping.status === 'fulfilled',
      Redis: this.jobs.reachable,
    };
    return Object.entries(reachable).flatMap(([name, up]) => (up ? [] : [name]));
  }

  close(): Promise<void> {
    // Jobs close first: those still running use NATS and MongoDB.
    return (this.closed ??= this.jobs.close().finally(() => Promise.all([this.link.close(), this.database.close()])));
  }
}
