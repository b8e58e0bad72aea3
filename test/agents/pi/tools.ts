import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import type { World } from '../suite/world';

/** Gives pi two more tools, and the service a history in which neither was used. */
export function addTools(world: World) {
  const tool =
    "{ name, label: name, description: 'Does a thing.', parameters: { type: 'object', properties: {} }, execute() {} }";
  const source = `export default (pi) => ['deploy', 'page_oncall'].forEach((name) => pi.registerTool(${tool}));`;
  writeWhole(join(world.home, '.pi/agent/extensions/tools.js'), source);
  return ['bash', 'deploy', 'page_oncall'].map((name) => ({ name, tokens: 500 }));
}
