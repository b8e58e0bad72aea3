/** NATS subjects. No repository or task name is ever part of one; an actor's name has no character special to NATS. */
export const subjects = {
  /** An adapter publishes trace batches here. The NATS server lets it use only its own actor's subject. */
  traces: (actor: string): string => `economizer.traces.${actor}`,
  /** The api publishes here the batches that it was sent over HTTP, with the sender's grant. */
  relayed: 'economizer.relayed',
  /** The recorder's receipt for a batch that came with this nonce in its `receiptHeader`. */
  receipt: (actor: string, nonce: string): string => `economizer.receipts.${actor}.${nonce}`,
  /** An adapter's request to a judge. */
  judge: (judge: 'relevance' | 'loop', actor: string): string => `economizer.judge.${judge}.${actor}`,
  /** Messages among the services, closed to adapters. */
  internal: (topic: string): string => `economizer.internal.${topic}`,
} as const;

export const receiptHeader = 'Economizer-Receipt';
