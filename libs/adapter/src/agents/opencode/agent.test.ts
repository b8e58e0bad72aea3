import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/harness/scratch';
import { writeWhole } from '../../files';
import type { Launch } from '../agent';
import { opencode } from './agent';
import { installer } from './installer';

const read = (...args: string[]) => opencode.read({ args, env: {}, cwd: '/srv' });

function launch(env: Record<string, string>, args = ['run', 'x']) {
  const plan = { skills: [], maskedTools: [], trials: [] };
  return opencode.launch({
    args,
    env: { HOME: scratchFolder(), ...env },
    cwd: '/',
    invocation: read(...args)!,
    plan,
    scratch: scratchFolder(),
  }) as Launch;
}

describe("OpenCode's launch", () => {
  it('reads the mode, the folder and what is resumed', () => {
    expect(read('run', '-m', 'a/b', '--dir', 'shop', 'Mend', 'it')).toMatchObject({
      mode: 'headless',
      task: 'Mend it',
      cwd: '/srv/shop',
    });
    expect(read('run', '-s', 'ses_1', 'x')!.resumes).toEqual({ id: 'ses_1' });
    expect(read('../shop')).toMatchObject({ mode: 'interactive', cwd: '/shop' });
    expect([read('serve'), read('run', '--attach', 'http://localhost:4096', 'x')]).toEqual([undefined, undefined]);
  });

  it('says so where no plugin can be added, and changes nothing', () => {
    for (const launched of [launch({}, ['run', '--pure']), launch({ OPENCODE_CONFIG_CONTENT: '{ // mine\n}' })]) {
      expect([launched.env, launched.notice]).toEqual([undefined, expect.any(String)]);
    }
  });

  it("turns npm's retries off only where the user has not set them", () => {
    expect([{}, { NPM_CONFIG_FETCH_RETRIES: '5' }].map((env) => launch(env).env!.npm_config_fetch_retries)).toEqual([
      '0',
      undefined,
    ]);
  });

  it.each([
    ['.config/opencode/plugins/economizer.js', '', 'true'],
    ['.config/opencode/plugins/theirs.js', '', undefined],
    ['.config/opencode/opencode.jsonc', '{ "plugin": ["theirs"] }', undefined],
    ['shop/.opencode/tools/theirs.ts', '', undefined],
    ['shop/opencode.json', '{ "plugin": ["theirs"] }', undefined],
    ['.local/share/opencode/auth.json', '{ "a": { "type": "wellknown" } }', undefined],
  ])("keeps npm offline only where nothing of the user's needs it: %s", (file, content, offline) => {
    const HOME = scratchFolder();
    writeWhole(join(HOME, file), content);
    expect(launch({ HOME }, ['run', '--dir', join(HOME, 'shop/src'), 'x']).env!.npm_config_offline).toBe(offline);
  });

  it('has doctor name what would keep the plugin from loading, or slow each start', async () => {
    const findings = await installer.check!({ env: { OPENCODE_PURE: '1' }, home: scratchFolder() });
    expect(findings.map(({ level }) => level)).toEqual(['problem', 'warning']);
  });
});
