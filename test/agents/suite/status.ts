import type { Status } from '@economizer/adapter/status/report';
import type { World } from './world';

export async function statusIn(world: World, ...args: string[]): Promise<Status> {
  return JSON.parse((await world.economizer('status', '--json', ...args)).stdout);
}

/** No request holds the line at the start or the status line. */
export function expectOnlyThePersonTold({ model }: World) {
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  expect(sent.match(/.{0,80}(Economizer: applied|economizer status|cache warm until|cache cold).{0,80}/)).toBeNull();
}
