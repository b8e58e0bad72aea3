import { openSession, type Plan } from '@economizer/adapter/client.entry';
import { until } from '../../harness/until';
import type { World } from './world';

/** Draws and pins conversations until one has the wanted plan, and gives its id. */
export function drawnId(world: World, isWanted: (plan: Plan) => boolean, levers: string[]) {
  return until('the wanted arm is drawn', async () => {
    const session = (await openSession({ agent: world.driver.agent, levers, cwd: world.folder, env: world.env }))!;
    await session.close();
    return isWanted(session.conversation.plan) && session.conversation.id;
  }) as Promise<string>;
}
