import { taskIdOf } from '@economizer/contracts/hash';
import { limits } from '@economizer/contracts/limits';
import type { Audience, Policy } from '@economizer/contracts/policy';
import { withoutSecrets } from './secrets';
import { within } from '@economizer/network/deadline';
import type { Service } from '../service/service';
import { isPolicy } from './check';

/** The service gives its judge 3 s unless told otherwise. */
const deadlineMs = 4_000;

/** The policy with the tools masked that a model finds irrelevant to this task; undefined where no answer comes. */
export async function judgeRelevance(
  service: Service,
  audience: Audience,
  task: string,
  conversation?: string,
): Promise<Policy | undefined> {
  const question = {
    ...audience,
    // Redacted before the last cut, which could halve a key so that no rule knows it.
    text: withoutSecrets(task.slice(0, 2 * limits.taskTextChars)).slice(0, limits.taskTextChars),
    task: conversation && taskIdOf({ agent: audience.agent, conversation, prompt: 0 }),
  };
  const asking = service.transport().then((transport) => transport.ask('relevance', question));
  const answer = await within(
    Math.max(deadlineMs, service.options.deadlineMs.uncached),
    asking.catch(() => undefined),
  );
  return isPolicy(answer) ? answer : undefined;
}
