import type { Learner } from '@economizer/contracts/learner';
import { ledger } from '@economizer/ledger/learner';
import { loopJudge } from '@economizer/loops/learner';
import { detectorEvaluator } from '@economizer/skills/evaluator';
import { skillProposer } from '@economizer/skills/proposer';
import { toolStats } from '@economizer/tools/learner';

export const learners: readonly Learner[] = [skillProposer, detectorEvaluator, toolStats, loopJudge, ledger];
