import { rmSync } from 'node:fs';
import { cacheFolder } from '@economizer/adapter/service/cached';
import type { Mode } from '@economizer/contracts/names';
import type { ModelRequest } from '../../harness/model/protocol';
import { until } from '../../harness/until';
import type { useStage } from './stage';
import type { World } from './world';

type Stage = ReturnType<typeof useStage>;

/** Turns levers on for this world's repository, each with a value or, given `true`, with its own. */
export async function serve(stage: Stage, world: World, values: Record<string, string | true>, mode?: Mode) {
  for (const [lever, value] of Object.entries(values)) {
    if (value !== true) await stage.set(`${lever}.value`, value, world.repo);
    await stage.set(`levers.${lever}`, 'on', world.repo);
  }
  await until('the values are served', async () => {
    const served = (await stage.policy(world, mode)).values;
    return Object.keys(values).every((lever) => lever in served);
  });
}

/** The next conversations of this world are controls. */
export function drawControls(world: World) {
  rmSync(cacheFolder({ home: world.env.ECONOMIZER_HOME }), { recursive: true, force: true });
  world.line.alterAnswer = (answer) => answer.replace(/"controlShare":[\d.]+/, '"controlShare":1');
}

/** The reasoning effort that a request asks for, in any protocol. */
export const effortOf = ({ body }: ModelRequest): string | undefined =>
  body.output_config?.effort ??
  body.reasoning?.effort ??
  body.reasoning_effort ??
  body.generationConfig?.thinkingConfig?.thinkingLevel?.toLowerCase();

/** Of the newest task. */
export const assignmentIn = (world: World) => world.line.tasks().at(-1)!.task.assignment!;
