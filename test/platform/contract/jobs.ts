import { until } from '../../harness/until';
import { awkwardNames, awkwardValue, gate, type PlatformUnderTest, range } from './samples';

const once = { attempts: 1, delayMs: 1 };
const freely = { concurrency: 1, perMinute: 1_000 };

export function jobsContract(platform: PlatformUnderTest) {
  const jobs = () => platform().jobs;

  it('runs a waiting job once however often it is added, and again when added afterwards', async () => {
    const ran: string[] = [];
    for (const id of [...awkwardNames, ...awkwardNames]) await jobs().add('unique', id, id, once);
    await jobs().add('unique', 'last', 'last', once);
    await jobs().work<string>('unique', freely, async ({ data }) => void ran.push(data));
    await until('the last has run', () => ran.includes('last'));
    expect(ran).toEqual([...awkwardNames, 'last']);
    await jobs().add('unique', '42', 'again', once);
    await until('it has run again', () => ran.includes('again'));
  });

  it('retries a job, says which attempt is the last, and then frees its id', async () => {
    const attempts: [string, boolean][] = [];
    await jobs().work('failing', freely, async ({ data, lastAttempt }) => {
      attempts.push([JSON.stringify(data), lastAttempt]);
      throw new Error('Not this time.');
    });
    await jobs().add('failing', 'id', awkwardValue, { attempts: 3, delayMs: 5 });
    await until('a fourth attempt is made', async () => {
      await jobs().add('failing', 'id', 'anew', once);
      return attempts.length >= 4;
    });
    const first = [false, false, true].map((last) => [JSON.stringify(awkwardValue), last]);
    expect(attempts.slice(0, 4)).toEqual([...first, ['"anew"', true]]);
  });

  it('keeps to its concurrency, and to the rate across workers', async () => {
    const { open, opened } = gate();
    let [started, finished] = [0, 0];
    const handler = async () => {
      started += 1;
      await opened;
      finished += 1;
    };
    for (const n of range(10)) await jobs().add('limited', `job${n}`, n, once);
    const stops = await Promise.all(
      range(2).map(() => jobs().work('limited', { concurrency: 2, perMinute: 6 }, handler)),
    );
    await until('both workers are full', () => started >= 4);
    expect(started).toBe(4);
    open();
    await until('six are done', () => finished >= 6);
    await Promise.all(stops.map((stop) => stop()));
    expect(started).toBe(6);
  });
}
