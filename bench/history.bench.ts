import { cpSync } from 'node:fs';
import { economizerJson } from '../test/harness/cli';
import { conversationSet, hasConversations } from '../test/harness/corpus';
import { scratchFolder } from '../test/harness/scratch';
import { startService } from '../test/harness/service';
import { type Benchmark, type Figure, seconds, Skipped } from './benchmark';
import { againstCcusage } from './ccusage';

async function importedTwice(home: string): Promise<Figure> {
  const service = await startService('embedded');
  try {
    const time = (): Promise<number> =>
      seconds(() => economizerJson(['import', '--wait'], { env: { ...service.env, HOME: home } }));
    const baseline = { what: 'the first', value: await time() };
    return { what: 'a second import', value: await time(), unit: 's', baseline, mustReach: { atMost: 0.1 } };
  } finally {
    await service.stop();
  }
}

/** The commands that a newcomer runs first, on both sets of Claude Code conversations as one person's history. */
export default {
  async run() {
    if (!hasConversations) throw new Skipped('set ECONOMIZER_CONVERSATIONS to the folder with their archives');
    const home = scratchFolder();
    for (const set of ['claude-code-early', 'claude-code-recent'])
      cpSync(conversationSet(set), home, { recursive: true });
    const replay = await againstCcusage('replay --preset lean', home, 'claude', ['--preset', 'lean']);
    return [{ ...replay, mustReach: { atMost: 2.5 } }, await importedTwice(home)];
  },
} satisfies Benchmark;
