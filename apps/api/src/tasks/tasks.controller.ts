import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { getTask, listTasks, type TaskRow } from '@economizer/contracts/api/tasks';
import { costOfAll, pricingOf } from '@economizer/pricing/prices';
import { Organisation } from '@economizer/runtime/organisation';
import { type Call, Called, Serves } from '../http/serves';
import { mayRead, Tasks } from './tasks';

@Controller()
export class TasksController {
  constructor(
    @Inject(Tasks) private readonly tasks: Tasks,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(listTasks)
  async list(@Called() { query, grant }: Call<typeof listTasks>): Promise<Answer<typeof listTasks>> {
    const { tasks, next } = await this.tasks.page(query.repo, query.limit, query.before);
    const { ledger } = this.organisation.settingsFor(query.repo);
    const rows = tasks.map((task): TaskRow => {
      const { id, agent, mode, source, startedAt, turnCount, outcome } = task;
      return {
        ...{ id, agent, mode, source, startedAt, turnCount, outcome },
        arm: task.assignment?.arm ?? null,
        costUsd: costOfAll(task.turns, pricingOf(task, ledger)),
        failedCalls: task.steps.filter(({ status }) => status !== 'ok').length,
        interventions: task.interventions.map(({ action, applied }) => ({ action, applied })),
        readable: mayRead(grant, task),
      };
    });
    return { tasks: rows, next };
  }

  @Serves(getTask)
  show(@Called() { params, grant }: Call<typeof getTask>): Promise<Answer<typeof getTask>> {
    return this.tasks.detail(params.id, grant);
  }
}
