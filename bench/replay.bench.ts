import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { cliPath } from '../test/harness/cli';
import { corpusSet, corpusSets, hasCorpus, noCorpus } from '../test/harness/corpus';
import { scratchFolder } from '../test/harness/scratch';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { againstCcusage } from './ccusage';
import { race, readAndParse } from './race';

/** ccusage reads two of the corpus's four formats. */
function ofSet(set: 'claude-code' | 'codex', agent: string, place: string): Promise<Figure> {
  const home = scratchFolder();
  cpSync(corpusSet(set).folder, join(home, place), { recursive: true });
  return againstCcusage(`replay of the ${set} set`, home, agent);
}

export default {
  async run() {
    if (!hasCorpus) throw new Skipped(noCorpus);
    const folders = corpusSets.map((set) => corpusSet(set).folder);
    const [value, baseline] = await race([cliPath, 'replay', '--json', ...folders], ['-e', readAndParse, ...folders]);
    return [
      {
        what: 'replay of the whole corpus',
        value,
        unit: 's',
        baseline: { what: 'reading and JSON.parse', value: baseline },
        mustReach: { atMost: 5 },
      },
      await ofSet('claude-code', 'claude', '.claude/projects/corpus'),
      await ofSet('codex', 'codex', '.codex/sessions/corpus'),
    ];
  },
} satisfies Benchmark;
