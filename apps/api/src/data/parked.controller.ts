import { Controller, Inject } from '@nestjs/common';
import { dropParked, listParked, type Parked, retryParked } from '@economizer/contracts/api/data';
import type { Answer } from '@economizer/contracts/api/route';
import type { Receipt } from '@economizer/contracts/trace';
import { Organisation } from '@economizer/runtime/organisation';
import { Documents, type StoredDocument, TraceQueue } from '@economizer/platform/ports';
import { type ParkedDetail, parkedCollection } from '@economizer/platform/streams/collections';
import { Problem } from '../http/problem';
import { type Call, Called, Serves } from '../http/serves';
import { receiptMs, unconfirmed } from '../ingest/unconfirmed';

@Controller()
export class ParkedController {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(TraceQueue) private readonly queue: TraceQueue,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listParked)
  async list(): Promise<Answer<typeof listParked>> {
    const parked = await this.documents.list<Parked>(parkedCollection);
    return { batches: parked.map(({ key, value }) => ({ id: key, ...value })).sort((a, b) => a.at - b.at) };
  }

  @Serves(retryParked)
  async retry(@Called() { params: { id } }: Call<typeof retryParked>): Promise<Receipt> {
    const { value, detail } = await this.find(id);
    const grant = detail && ('grant' in detail.sender ? detail.sender.grant : this.organisation.grantOf(value.actor));
    if (!grant)
      throw new Problem(409, `The actor ${value.actor} has no valid adapter token. Create one, or drop the batch.`);
    const receipt = await this.queue.submit(Buffer.from(detail.body), grant, receiptMs).catch(unconfirmed);
    if (receipt.status === 'stored') await this.documents.remove(parkedCollection, id);
    return receipt;
  }

  @Serves(dropParked)
  async drop(@Called() { params: { id } }: Call<typeof dropParked>): Promise<Parked> {
    const { value } = await this.find(id);
    await this.documents.remove(parkedCollection, id);
    return value;
  }

  private async find(id: string): Promise<StoredDocument<Parked, ParkedDetail>> {
    const stored = await this.documents.get<Parked, ParkedDetail>(parkedCollection, id);
    if (!stored) throw new Problem(404, `No parked batch has the id ${id}. See \`economizer parked\`.`);
    return stored;
  }
}
