import type { Stop, TraceQueue } from '@economizer/platform/ports';
import { until } from '../../harness/until';
import { gate, grant, type PlatformUnderTest, range, stored } from './samples';

export function queueContract(platform: PlatformUnderTest) {
  const stops: Stop[] = [];
  const consume: TraceQueue['consume'] = async (handler) => {
    stops.push(await platform().queue.consume(handler));
    return stops.at(-1)!;
  };
  const submit = (body: unknown, timeoutMs = 60_000) =>
    platform().queue.submit(Buffer.from(String(body)), grant, timeoutMs);
  const textOf = (body: Uint8Array) => Buffer.from(body).toString();
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

  it("brings each sender the receipt for its own batch, and the recorder the sender's grant", async () => {
    const senders: unknown[] = [];
    await consume(async ({ body, sender }) => {
      senders.push(sender);
      return stored(Number(textOf(body)));
    });
    expect(await Promise.all(range(200).map((n) => submit(n)))).toEqual(range(200).map(stored));
    expect(senders).toEqual(range(200).map(() => ({ grant })));
  });

  it('delivers a resend, and a batch of the largest size', async () => {
    await consume(async ({ body }) => stored(body.length));
    expect([await submit('same'), await submit('same')]).toEqual([stored(4), stored(4)]);
    expect(await submit('x'.repeat(1_000_000))).toEqual(stored(1_000_000));
  });

  it('counts what waits for a recorder, and delivers it when one comes', async () => {
    const receipts = Promise.all(range(3).map((n) => submit(n)));
    await until('three wait', async () => (await platform().queue.backlog()) === 3);
    await consume(async () => stored(0));
    expect(await receipts).toHaveLength(3);
    expect(await platform().queue.backlog()).toBe(0);
  });

  it('lets other batches pass one that always fails, and never calls that one stored', async () => {
    await consume(async ({ body }) => {
      if (textOf(body) === 'poison') throw new Error('Poison.');
      return stored(1);
    });
    const poison = submit('poison').catch(() => ({ status: 'busy' }));
    expect(await submit('good')).toEqual(stored(1));
    expect((await poison).status).toBe('busy');
  });

  it('turns overload into backlog', async () => {
    const { open, opened } = gate();
    let handling = 0;
    await consume(async () => {
      handling += 1;
      await opened;
      return stored(0);
    });
    const receipts = Promise.all(range(400).map((n) => submit(n)));
    await until('the recorder is full', async () => handling >= 64 && (await platform().queue.backlog()) >= 250);
    expect(handling).toBe(64);
    open();
    expect(await receipts).toEqual(range(400).map(() => stored(0)));
  });

  it('says busy rather than hold more than 32 MB', async () => {
    const megabyte = 'x'.repeat(1_000_000);
    const held = Promise.all(range(32).map(() => submit(megabyte)));
    expect(await submit(megabyte)).toMatchObject({ status: 'busy' });
    await consume(async () => stored(0));
    expect(await held).toEqual(range(32).map(() => stored(0)));
  });

  it('finishes the batches in hand before it stops', async () => {
    const [began, release] = [gate(), gate()];
    const order: string[] = [];
    const stop = await consume(async () => {
      began.open();
      await release.opened;
      order.push('handled');
      return stored(7);
    });
    const receipt = submit('slow');
    await began.opened;
    const stopped = stop().then(() => order.push('stopped'));
    await platform().queue.backlog();
    release.open();
    await stopped;
    expect([await receipt, order]).toEqual([stored(7), ['handled', 'stopped']]);
  });

  it('rejects when no receipt comes in time', async () => {
    await expect(submit('late', 20)).rejects.toThrow("the recorder's receipt");
  });
}
