import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCall } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import { sample } from '../../minify/samples';
import type { Driver } from './driver';
import type { useStage } from './stage';
import { turnOn } from './trials';

export interface FileTools {
  read(path: string, limit?: number): ToolCall;
  edit(path: string, search: string, replace: string): ToolCall;
}

export function showsSourceViewsWhenInstalled(
  driver: Driver,
  stage: ReturnType<typeof useStage>,
  read: FileTools['read'],
) {
  it('when installed, shows a source view', async () => {
    const world = await stage.world();
    await world.economizer('install', driver.agent);
    await turnOn(stage, world, 'source-views');
    const path = join(world.folder, 'stock.py');
    writeFileSync(path, sample('.py').text);
    world.play([{ calls: [read(path)] }]);
    await world.alone(driver.headless('Read it.'));

    const { text } = world.requests()[1];
    expect([text.includes('[Minified view'), text.includes('A miscount')]).toEqual([true, false]);
  });
}

/** For an agent whose conversations cannot be drawn ahead of their launch. */
export function showsSourceViews(driver: Driver, stage: ReturnType<typeof useStage>, { read, edit }: FileTools) {
  showsSourceViewsWhenInstalled(driver, stage, read);

  it('shows a source view, maps edits back, also after a resume, and lets no call lose what the view hid', async () => {
    const world = await stage.world();
    await stage.startTrial(world, 'source-views');
    await until('the trial is served', async () => (await stage.policy(world)).trials.length === 1);
    const path = join(world.folder, 'stock.py');
    const source = `\uFEFF${sample('.py').text.replaceAll('\n', '\r\n')}`;
    writeFileSync(path, source);
    const results = async (args: string[], ...calls: ToolCall[]) => {
      world.play(calls.map((call) => ({ calls: [call] })));
      await world.run(args);
      return world
        .requests()
        .slice(1)
        .map(({ messages }) => messages.findLast(({ role }) => role === 'user')!.text);
    };

    let view = '';
    for (let isOn = false; !isOn;) {
      [view] = await results(driver.headless('Read it.'), read('stock.py'));
      isOn = world.line.tasks().at(-1)!.task.assignment!.trials[0].arm === 'on';
      expect([view.includes('[Minified view'), view.includes('A miscount')]).toEqual([isOn, !isOn]);
    }
    const line = 'Inventory.total_movement_count+=1';
    const number = source.split('\n').findIndex((each) => each.includes('count += 1')) + 1;
    expect(view).toContain(`\n${number}\t        ${line}\n`);

    const told = await results(
      driver.resume('Log each removal.'),
      edit(path, line, `${line}(`),
      edit(path, `${line}0`, line),
      edit(path, line, `${line}\n        log(item_name,2*3)`),
      read(path, 50),
      read(path, 50),
      driver.write(path, 'rewritten = 1\n'),
      driver.write(path, 'rewritten = 1\n'),
    );
    const signs = /would not parse|was not found\. Copy|uccessfully|Minified view|Stock keeping|lose its comments/;
    expect(told.map((text) => signs.exec(text)?.[0])).toEqual([
      'would not parse',
      'was not found. Copy',
      'uccessfully',
      'Minified view',
      'Stock keeping',
      'lose its comments',
      'lose its comments',
    ]);
    expect(told[3]).toContain('offset=51');
    expect(readFileSync(path, 'utf8')).toBe(
      source.replace('count += 1', 'count += 1\r\n        log(item_name, 2 * 3)'),
    );
  });
}
