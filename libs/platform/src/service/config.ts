import { z } from 'zod';
import { dayMs } from '@economizer/format/day';
import { readVariables } from './variables';
import type { PlatformTarget } from '../ports';

const number = (what: string): z.ZodCoercedNumber => z.coerce.number(`must be a number of ${what}`);

export const serviceEnvSchema = z.object({
  ECONOMIZER_HOST: z.string().default('127.0.0.1').describe('The address to listen on.'),
  ECONOMIZER_PORT: z.coerce
    .number('must be a port number')
    .int()
    .min(0)
    .max(65_535)
    .default(7420)
    .describe('The port to listen on; 0 takes any free one.'),
  ECONOMIZER_NATS_URL: z.string().optional().describe('With the next two, it selects the cluster.'),
  ECONOMIZER_NATS_CREDS: z.string().optional().describe('A NATS credentials file, in place of a password in the URL.'),
  ECONOMIZER_MONGODB_URL: z.string().optional().describe('The event store.'),
  ECONOMIZER_REDIS_URL: z.string().optional().describe('Redis or Valkey, for model jobs.'),
  ECONOMIZER_ADMIN_TOKEN: z
    .string()
    .optional()
    .describe('The token that may do everything. Without it, `serve` makes one and keeps it in its data folder.'),
  ECONOMIZER_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error', 'silent']))
    .default('info')
    .describe('`debug`, `info`, `warn`, `error` or `silent`.'),
  ECONOMIZER_SYNTHETIC: z
    .stringbool()
    .default(false)
    .describe('The dashboard labels all data as generated. `economizer demo` sets it.'),
  ECONOMIZER_SWEEP_SECONDS: number('seconds')
    .positive()
    .max(86_400)
    .default(10)
    .describe('How often services look for work whose message was lost. For streams, this long for each 1,000.'),
  ECONOMIZER_ABANDON_MINUTES: number('minutes')
    .positive()
    .default(60)
    .describe('A task with no end is closed after this long without news. Later data corrects it.'),
  ECONOMIZER_RETENTION_DAYS: number('days')
    .positive()
    .default(14)
    .describe('How long raw traces, waiting verdicts and parked batches are kept. Digests stay.'),
  ECONOMIZER_PRICES_REFRESH: z
    .stringbool()
    .default(false)
    .describe("The recorder fetches genai-prices' newest price list at its start, and then daily."),
  ECONOMIZER_PRICES_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address' })
    .optional()
    .describe("A mirror of that list. Without it, the library's own address on GitHub."),
  ECONOMIZER_REQUESTS_PER_SECOND: number('requests')
    .positive()
    .default(2_000)
    .describe('For each actor and api replica. Policy lookups are never limited.'),
});
type ServiceEnv = z.infer<typeof serviceEnvSchema>;

/** A service's settings. The constructor throws, naming the variable to mend. */
export class Config {
  readonly values: ServiceEnv;
  readonly modelAvailable: boolean;
  readonly sweepMs: number;
  readonly retentionMs: number;

  constructor(readonly env: NodeJS.ProcessEnv) {
    this.values = this.read(serviceEnvSchema);
    this.modelAvailable = Boolean(env.ECONOMIZER_MODEL?.trim());
    this.sweepMs = this.values.ECONOMIZER_SWEEP_SECONDS * 1000;
    this.retentionMs = this.values.ECONOMIZER_RETENTION_DAYS * dayMs;
  }

  read<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
    return readVariables(schema, this.env);
  }

  /** The cluster's servers, or the data folder where none is named. */
  target(dataFolder?: string): PlatformTarget {
    const names = ['ECONOMIZER_NATS_URL', 'ECONOMIZER_MONGODB_URL', 'ECONOMIZER_REDIS_URL'] as const;
    const [natsUrl, mongodbUrl, redisUrl] = names.map((name) => this.values[name]);
    const natsCreds = this.values.ECONOMIZER_NATS_CREDS;
    if (natsUrl && mongodbUrl && redisUrl) return { natsUrl, mongodbUrl, redisUrl, ...(natsCreds && { natsCreds }) };
    // Adapters read the NATS URL too, so that one alone says nothing about this server.
    if (dataFolder && !mongodbUrl && !redisUrl) return { dataFolder };
    throw new Error(`A cluster needs all three servers. Set ${names.filter((name) => !this.values[name]).join(', ')}.`);
  }
}
