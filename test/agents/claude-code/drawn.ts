import type { Plan } from '@economizer/adapter/client.entry';
import { drawnId } from '../suite/drawn';
import type { World } from '../suite/world';

/** The flags that make Claude Code's conversation one with the wanted plan. */
export async function drawn(world: World, isWanted: (plan: Plan) => boolean, levers = ['effort']) {
  return ['--session-id', await drawnId(world, isWanted, levers)];
}
