import type { ModelRequest, Reply } from '../../harness/model/protocol';
import type { Responder } from '../../harness/model/server';
import type { Driver } from './driver';
import { eventsOf } from './stage';
import type { World } from './world';

export const isFlex = ({ body }: ModelRequest) => (body.service_tier ?? body.serviceTier) === 'flex';

export const noCapacity: Reply = {
  status: 429,
  error: { error: { code: 'flex_unavailable', message: 'No capacity.' } },
};
export const noFlex: Reply = { status: 400, error: { error: { message: 'Invalid service_tier for this model.' } } };

/** A task of three commands, each adding a line to `log`. Once `after` are done, a request on flex gets the `refusal`. */
export function threeSteps(driver: Driver, refusal?: Reply, after = 0): Responder {
  return (request) => {
    const done = [1, 2, 3].filter((step) => request.text.includes(`done-${step}`)).length;
    if (refusal && isFlex(request) && done >= after) return refusal;
    return done < 3 ? { calls: [driver.shell(`echo done-$((${done} + 1)) | tee -a log`)] } : { text: 'Done.' };
  };
}

export const wholeLog = 'done-1\ndone-2\ndone-3\n';

/** For each answered request of the newest task, whether it was on flex: on the wire, and in the trace. */
export function tiersIn(world: World) {
  const requests = eventsOf(world.line.tasks().at(-1)!, 'request').filter(({ subagent }) => subagent !== 'title');
  return {
    sent: world.requests().flatMap((request) => (request.billed ? isFlex(request) : [])),
    traced: requests.map(({ tier }) => tier === 'flex'),
  };
}

export const bothAre = (...tiers: boolean[]) => ({ sent: tiers, traced: tiers });
