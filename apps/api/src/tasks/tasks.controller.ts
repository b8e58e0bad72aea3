import { Controller, Inject } from '@nestjs/common';
import type { Answer } from '@economizer/contracts/api/route';
import { getTask, listTasks, type TaskRow } from '@economizer/contracts/api/tasks';
import { PriceChecks } from '@economizer/pricing/notes';
import { costOfAll, pricingOf } from '@economizer/pricing/prices';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from '../savings/books';
import { mayRead, Tasks } from './tasks';

@Controller()
export class TasksController {
  constructor(
    @Inject(Tasks) private readonly tasks: Tasks,
    @Inject(Books) private readonly books: Books,
  ) {}

  @Serves(listTasks)
  async list(@Called() { query, grant }: Call<typeof listTasks>): Promise<Answer<typeof listTasks>> {
    const { tasks, next } = await this.tasks.page(query.repo, query.limit, query.before);
    const priceOf = this.books.pricesFor(query.repo);
    const rows = tasks.map((task): TaskRow => {
      const { id, agent, mode, source, startedAt, turnCount, outcome } = task;
      const pricing = pricingOf(task, priceOf);
      return {
        ...{ id, agent, mode, source, startedAt, turnCount, outcome },
        arm: task.assignment?.arm ?? null,
        costUsd: costOfAll(task.turns, pricing),
        reportedUsd: new PriceChecks().addAll(task.turns, pricing).reportedUsd,
        failedCalls: task.steps.filter(({ status }) => status !== 'ok').length,
        interventions: task.interventions.map(({ action, applied }) => ({ action, applied })),
        readable: mayRead(grant, task.actor.id),
      };
    });
    return { tasks: rows, next };
  }

  @Serves(getTask)
  show(@Called() { params, grant }: Call<typeof getTask>): Promise<Answer<typeof getTask>> {
    return this.tasks.detail(params.id, grant);
  }
}
