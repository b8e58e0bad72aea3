import { Controller, Inject } from '@nestjs/common';
import { judgeLoop, listBudgets, listInterventions } from '@economizer/contracts/api/loops';
import type { Answer } from '@economizer/contracts/api/route';
import { interventionPages, loopJudge } from '@economizer/loops/learner';
import { distributionOf } from '@economizer/loops/distribution';
import { withoutTraceText } from '@economizer/loops/wording';
import { ProjectionReader } from '@economizer/runtime/projections/reader';
import { type Call, Called, Serves } from '../http/serves';
import { Explanations } from '../policy/explanations';
import { mayRead, Tasks } from '../tasks/tasks';
import { Verdicts } from './verdicts';

@Controller()
export class LoopsController {
  constructor(
    @Inject(Verdicts) private readonly verdicts: Verdicts,
    @Inject(ProjectionReader) private readonly projections: ProjectionReader,
    @Inject(Explanations) private readonly explanations: Explanations,
    @Inject(Tasks) private readonly tasks: Tasks,
  ) {}

  @Serves(judgeLoop)
  judge(@Called() { body, grant }: Call<typeof judgeLoop>): Promise<Answer<typeof judgeLoop>> {
    return this.verdicts.of(body, grant.actor);
  }

  @Serves(listBudgets)
  async budgets(@Called() { query: { repo } }: Call<typeof listBudgets>): Promise<Answer<typeof listBudgets>> {
    const { scopes } = await this.projections.state(loopJudge, repo);
    const rows = scopes.map((scope) => {
      const { agent, mode, workload } = scope;
      const { policy, levers } = this.explanations.of({ repo, agent, mode, workload });
      const { turnBudget, guard } = { ...policy, ...policy.observed };
      const lever = policy.levers.loops;
      const waiting = guard ? undefined : 'The guard does nothing until there is a budget (`loops.waitForBudget`).';
      const notice = lever === 'on' ? (waiting ?? policy.notice) : levers.loops;
      return { agent, mode, workload, lever, notice, ...distributionOf(scope), turnBudget, guard };
    });
    return { repo, scopes: rows.sort((a, b) => b.successes + b.failures - a.successes - a.failures) };
  }

  @Serves(listInterventions)
  async interventions(
    @Called() { query, grant }: Call<typeof listInterventions>,
  ): Promise<Answer<typeof listInterventions>> {
    const pages = await this.projections.pages(loopJudge, query.repo, interventionPages);
    const tasks = [...pages.values()].flat().sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
    const page = tasks.slice(query.offset, query.offset + query.limit);
    const found = await this.tasks.find(page.map(({ task }) => task));
    const readable = new Set(found.filter(({ task }) => mayRead(grant, task.actor.id)).map(({ task }) => task.id));
    // A reason quotes the task's commands and errors, which only those who may read the task get.
    const shown = page.map((each) =>
      readable.has(each.task)
        ? each
        : {
            ...each,
            interventions: each.interventions.map((one) => ({ ...one, reason: withoutTraceText(one.reason) })),
          },
    );
    return { total: tasks.length, tasks: shown };
  }
}
