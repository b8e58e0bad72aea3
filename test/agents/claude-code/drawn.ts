import { openSession, type Plan } from '@economizer/adapter/client.entry';
import { until } from '../../harness/until';
import type { World } from '../suite/world';

/** Draws conversations until one has the wanted plan, and gives the flags that make Claude Code's that one. */
export function drawn(world: World, isWanted: (plan: Plan) => boolean, levers = ['effort']) {
  return until('the wanted arm is drawn', async () => {
    const session = (await openSession({ agent: 'claude-code', levers, cwd: world.folder, env: world.env }))!;
    await session.close();
    return isWanted(session.conversation.plan) && ['--session-id', session.conversation.id];
  }) as Promise<string[]>;
}
