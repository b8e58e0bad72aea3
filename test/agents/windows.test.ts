import { readdirSync } from 'node:fs';
import { economizer } from '../harness/cli';
import { scratchFolder } from '../harness/scratch';

it.each(['run -- claude', 'install claude-code'])(
  'refuses "%s" on native Windows, and writes nothing',
  async (line) => {
    const HOME = scratchFolder();
    const pretend = "Object.defineProperty(process,'platform',{value:'win32'})";
    const env = { HOME, PATH: '', NODE_OPTIONS: `--import=data:text/javascript,${pretend}` };
    expect(await economizer(line.split(' '), { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('WSL'),
    });
    expect(readdirSync(HOME)).toEqual([]);
  },
);
