import type { Grant } from './access';
import type { LearnerName } from './learner';
import { subjects } from './subjects';

// Requests among the services.

/** From the api to a recorder. */
export const outcomeSubject = subjects.internal('verdict');
export interface OutcomeRequest {
  task: string;
  success: boolean;
  grant: Grant;
}
export type OutcomeReply = 'recorded' | 'waiting' | 'forbidden';

/** From a recorder to the api, which holds every section. The request is a `priorGroup`. */
export const priorsSubject = subjects.internal('priors');
export type PriorsReply = Partial<Record<LearnerName, unknown>>;
