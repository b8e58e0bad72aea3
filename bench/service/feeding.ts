import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { natsTransport } from '@economizer/adapter/service/nats';
import { httpTransport } from '@economizer/adapter/service/transport';
import { issueToken } from '@economizer/contracts/api/admin';
import type { Receipt } from '@economizer/contracts/trace';
import { learned } from '../../test/harness/batches';
import type { Service } from '../../test/harness/service';
import { seconds } from '../benchmark';
import type { Parcel } from './workload';

/** One actor stands for a whole organisation here. */
export const unlimited = { ECONOMIZER_REQUESTS_PER_SECOND: '1000000' };

export interface Feeder {
  /** Resolves with the head of the repository's stream once the batch is stored. */
  send(parcel: Parcel): Promise<number>;
  close(): Promise<void>;
}

/** Sends as a fleet's adapters would: over NATS to a cluster, over HTTP to the embedded server. */
export async function feederOf({ api, servers, url }: Service): Promise<Feeder> {
  const { token, grant } = await api.call(issueToken, { body: { trusted: true } });
  const nats =
    servers &&
    natsTransport(
      { urls: servers.target.natsUrl, actor: () => Promise.resolve(grant.actor) },
      httpTransport({ url, token }),
    );
  const agent = new Agent({ keepAlive: true });
  const post = (body: string): Promise<Receipt | { status: number }> =>
    new Promise((resolve, reject) => {
      const options = { method: 'POST', agent, headers: { authorization: `Bearer ${token}` } };
      request(`${url}/v1/events`, options, (response) => resolve(json(response) as Promise<Receipt>))
        .on('error', reject)
        .end(body);
    });
  return {
    async send({ body }) {
      for (;;) {
        const receipt = await (nats ? nats.send(body) : post(body));
        if (receipt.status === 'stored') return receipt.head;
        if (receipt.status !== 'busy' && receipt.status !== 429) throw new Error(JSON.stringify(receipt));
        await sleep(20);
      }
    },
    async close() {
      agent.destroy();
      await nats?.close();
    },
  };
}

async function inParallel<Item>(
  items: readonly Item[],
  atOnce: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const rest = items.values();
  const worker = async (): Promise<void> => {
    for (const item of rest) await work(item);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

/** Events a second, from the first send until every learner has read the last and the api serves the result. */
export async function ingest(
  service: Service,
  feeder: Feeder,
  parcels: readonly Parcel[],
  atOnce: number,
): Promise<number> {
  const heads = new Map<string, number>();
  const took = await seconds(async () => {
    await inParallel(parcels, atOnce, async (parcel) => {
      const head = await feeder.send(parcel);
      heads.set(parcel.repo, Math.max(head, heads.get(parcel.repo) ?? 0));
    });
    await inParallel([...heads], atOnce, ([repo, head]) => learned(service.api, repo, head));
  });
  return parcels.reduce((sum, { events }) => sum + events, 0) / took;
}
