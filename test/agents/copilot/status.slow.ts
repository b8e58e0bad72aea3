import { join } from 'node:path';
import { readText, writeWhole } from '@economizer/adapter/files';
import { useStage } from '../suite/stage';
import { expectOnlyThePersonTold } from '../suite/status';
import { inTerminal } from '../suite/terminal';
import { copilot } from './driver';

describe('Copilot CLI', () => {
  const stage = useStage(copilot);

  it('shows the cost on the status line, unless the person has one of their own', async () => {
    const world = await stage.world();
    const settings = join(world.home, '.copilot/settings.json');
    const own = '{ "statusLine": { "command": "echo mine" } }';
    writeWhole(settings, own);
    await world.economizer('install', 'copilot');
    expect(readText(settings)).toBe(own);
    await world.economizer('uninstall', 'copilot');
    expect(readText(settings)).toBe(own);

    writeWhole(settings, '{}');
    await world.economizer('install', 'copilot');
    world.play([{ text: 'Mended.', usage: { input: 100_000, cacheRead: 0, cacheWrite: 0, output: 0 } }]);
    const terminal = inTerminal(world, ['copilot'], { COPILOT_MODEL: 'gpt-4o' });
    try {
      await terminal.shows('Do you trust the files in this folder?');
      terminal.press('\r');
      await terminal.shows('/ commands');
      await terminal.submit('Mend the parser.');
      await terminal.shows('economizer: $0.25');
    } finally {
      await terminal.stop();
    }
    expectOnlyThePersonTold(world);
    await world.economizer('uninstall', 'copilot');
    expect(readText(settings) ?? '').not.toContain('statusLine');
  });
});
