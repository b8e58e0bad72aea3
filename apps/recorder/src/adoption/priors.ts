import { type PriorsReply, priorsSubject } from '@economizer/contracts/internal';
import type { Learner, LearnerShapes } from '@economizer/contracts/learner';
import type { Bus } from '@economizer/platform/ports';

const deadlineMs = 500;

/** A prior only speeds learning up: without an api to ask, there is none. */
export async function priorOf<Shapes extends LearnerShapes>(
  bus: Bus,
  learner: Learner<Shapes>,
  group: string,
): Promise<Shapes['prior'] | undefined> {
  const priors = await bus.request<PriorsReply>(priorsSubject, group, deadlineMs).catch(() => undefined);
  return priors?.[learner.name] ?? undefined;
}
