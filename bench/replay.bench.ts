import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment, cliPath, projectRoot } from '../test/harness/cli';
import { corpusSet, corpusSets, hasCorpus, noCorpus } from '../test/harness/corpus';
import { scratchFolder } from '../test/harness/scratch';
import { type Benchmark, type Figure, Skipped } from './benchmark';
import { race, readAndParse } from './race';

const ccusageFolder = join(projectRoot, '.cache', 'ccusage');
const ccusagePath = join(ccusageFolder, 'node_modules', '.bin', 'ccusage');

/** ccusage only adds up tokens and dollars, and reads two of the corpus's four formats. */
async function againstCcusage(set: 'claude-code' | 'codex', command: string, place: string): Promise<Figure> {
  const { folder } = corpusSet(set);
  const home = scratchFolder();
  cpSync(folder, join(home, place), { recursive: true });
  const theirs = [ccusagePath, command, 'daily', '--json', '--offline'];
  const [value, baseline] = await race([cliPath, 'replay', '--json'], theirs, cleanEnvironment({ HOME: home }));
  return {
    what: `replay of the ${set} set`,
    value,
    unit: 's',
    baseline: { what: 'ccusage 20.0.24, totals only', value: baseline },
  };
}

export default {
  async run() {
    if (!hasCorpus) throw new Skipped(noCorpus);
    if (!existsSync(ccusagePath)) {
      execFileSync('npm', ['install', '--prefix', ccusageFolder, '--no-audit', '--no-fund', 'ccusage@20.0.24']);
    }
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
      await againstCcusage('claude-code', 'claude', '.claude/projects/corpus'),
      await againstCcusage('codex', 'codex', '.codex/sessions/corpus'),
    ];
  },
} satisfies Benchmark;
