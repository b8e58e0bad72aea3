import { join } from 'node:path';
import { economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

async function dryRun(folder: string) {
  const path = join(__dirname, 'fixtures/privacy', folder);
  const { stdout } = await economizer(['import', '--dry-run', path], { env: { HOME: scratchFolder() } });
  const batches = stdout.trim().split('\n');
  const events = batches.flatMap((line) => JSON.parse(line).parts.flatMap((part) => part.events));
  return { stdout, calls: events.filter(({ type }) => type === 'call') };
}

describe('import --dry-run', () => {
  it.each([
    ['git-email', 3, /mara|quill|example/i],
    ['names-and-hosts', 7, /ann\.?smith|corp|billing|acme|invoice|203\.0/],
    ['package-tools', 15, /Wint3r|sky9|mara|example/],
    ['password-shapes', 5, /qwe12|rty34|horse|Wint[3e]r|sky|mara/i],
    ['personal-numbers', 2, /\b(4111|1111|078|1120|415|555|0134|1984)\b/],
    ['source-and-text', 9, /northwind|acquire|cost|margin|floor|mara|quill|refund|double|billing/i],
    ['host-in-remedy', 3, /db-prod|internal/],
  ])('sends nothing private of %s', async (folder, count, planted) => {
    const { stdout, calls } = await dryRun(folder);
    expect(calls).toHaveLength(count);
    expect(stdout).not.toMatch(planted);
  });

  it('sends no line of what a command that succeeded showed', async () => {
    const { calls } = await dryRun('source-and-text');
    expect(calls.slice(-4).map(({ excerpt }) => excerpt)).toEqual(Array(4).fill(undefined));
  });

  it('keeps the values that skills are made of', async () => {
    expect((await dryRun('harmless-values')).calls.map(({ command }) => command)).toEqual([
      'TOKENIZERS_PARALLELISM=off MAX_TOKENS=4096 pytest',
      'cargo +nightly-2026-03-01 test',
    ]);
  });
});
