import { until } from '../../harness/until';
import { awkwardValue, type PlatformUnderTest, range } from './samples';

export function busContract(platform: PlatformUnderTest) {
  const bus = () => platform().bus;

  it('gives a message to every subscriber, and to one of each group', async () => {
    const heard = { alone: [] as unknown[], group: [] as number[] };
    await bus().subscribe('news.*', (message, subject) => void heard.alone.push([subject, message]));
    for (let member = 0; member < 2; member++)
      await bus().subscribe('news.a', (n) => void heard.group.push(n as number), 'g');
    bus().publish('news.a.deeper', 0);
    for (const n of range(5)) bus().publish('news.a', n);
    await until('all are heard', () => heard.alone.length >= 5 && heard.group.length >= 5);
    expect(heard.alone).toEqual(range(5).map((n) => ['news.a', n]));
    expect(heard.group.sort()).toEqual(range(5));
  });

  it('answers a request with what the handler returns, until the subscription is stopped', async () => {
    const stop = await bus().subscribe('echo', async (message) => message);
    expect(JSON.stringify(await bus().request('echo', awkwardValue, 30_000))).toBe(JSON.stringify(awkwardValue));
    await stop();
    await expect(bus().request('echo', 1, 30_000)).rejects.toThrow('Nobody listens on echo');
  });

  it('rejects a request whose handler throws or hangs, and goes on serving', async () => {
    await bus().subscribe('moody', (mood) => {
      if (mood === 'throw') throw new Error('The handler failed.');
      return mood === 'hang' ? new Promise(() => undefined) : 'fine';
    });
    await expect(bus().request('moody', 'throw', 30_000)).rejects.toThrow('failed');
    await expect(bus().request('moody', 'hang', 20)).rejects.toThrow('moody');
    expect(await bus().request('moody', 'calm', 30_000)).toBe('fine');
  });
}
