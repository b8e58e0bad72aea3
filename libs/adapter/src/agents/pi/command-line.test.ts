import { join } from 'node:path';
import { openLevers } from '../../../../../test/agents/suite/open-levers';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { writeWhole } from '../../files';
import { readCommandLine } from './command-line';

const read = (args: string[], cwd = '/') => readCommandLine({ args, env: { HOME: scratchFolder() }, cwd });
const id = '01900000-0000-7000-8000-000000000001';

describe("pi's command line", () => {
  it.each([
    [['-nc', '-ne', '-p', 'x'], undefined],
    [['-c'], 'latest'],
    [['--session', `/s/2027_${id}.jsonl`], { id }],
    [['--fork', '0190'], 'unknown'],
  ])('knows what %j resumes', (args, resumes) => expect(read(args)!.resumes).toEqual(resumes));

  it('leaves a subcommand alone', () => expect(read(['install', 'npm:x'])).toBeUndefined());

  it('offers no effort trial where the user has chosen an effort', () => {
    const project = scratchFolder();
    writeWhole(join(project, '.pi/settings.json'), '\uFEFF{"defaultThinkingLevel": "high"}');
    const lines = [read([]), read(['--thinking', 'high']), read(['--model', 'sonnet:high']), read([], project)];
    expect(lines.map((line) => openLevers('pi', line!).includes('effort'))).toEqual([true, false, false, false]);
  });
});
