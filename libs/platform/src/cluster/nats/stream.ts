import { AckPolicy, DiscardPolicy, nanos, type NatsConnection, NatsError, RetentionPolicy, StorageType } from 'nats';
import { subjects } from '@economizer/contracts/subjects';

export const streamName = 'ECONOMIZER_TRACES';
export const consumerName = 'recorder';
export const maxDeliveries = 4;
/** Read only on the `relayed` subject, where adapters cannot publish. */
export const grantHeader = 'Economizer-Grant';

/** Where the api hears the receipt of a batch that it relayed. */
export const relayedReceipt = (nonce: string): string => subjects.internal(`receipts.${nonce}`);

export function jetStreamCode(error: unknown): number | undefined {
  return error instanceof NatsError ? error.api_error?.code : undefined;
}

async function unlessPresent(info: Promise<unknown>, create: () => Promise<unknown>): Promise<void> {
  await info.catch((error: unknown) => {
    if (jetStreamCode(error) !== 404) throw error;
    return create();
  });
}

/** Creates what is missing and changes nothing that exists, so an operator may resize or replicate the stream. */
export async function ensureStream(nats: NatsConnection): Promise<void> {
  const { streams, consumers } = await nats.jetstreamManager({ checkAPI: false });
  await unlessPresent(streams.info(streamName), () =>
    streams.add({
      name: streamName,
      subjects: [subjects.traces('*'), subjects.relayed],
      retention: RetentionPolicy.Workqueue,
      storage: StorageType.File,
      // A full stream refuses more, and senders keep their batches.
      discard: DiscardPolicy.New,
      max_bytes: 2 ** 30,
      max_age: nanos(3_600_000),
      // The shortest allowed, for senders that set a message id: a resend must reach the recorder to get a receipt.
      duplicate_window: nanos(100),
    }),
  );
  await unlessPresent(consumers.info(streamName, consumerName), () =>
    consumers.add(streamName, {
      durable_name: consumerName,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(15_000),
      // Bounded, so that a batch which crashes the recorder is not delivered for ever.
      max_deliver: maxDeliveries,
    }),
  );
}
