import { Controller, Inject } from '@nestjs/common';
import type { Grant } from '@economizer/contracts/access';
import { type ConversationReport, getConversation } from '@economizer/contracts/api/conversations';
import type { Digest } from '@economizer/contracts/digest';
import { taskIdOf } from '@economizer/contracts/hash';
import { matchesAny } from '@economizer/contracts/repository';
import { promptsPerPart } from '@economizer/ledger/lists/pages';
import { conversationReport } from '@economizer/ledger/turns/report';
import { Names } from '../access/people/names';
import { type Call, Called, Serves } from '../http/serves';
import { Books } from '../savings/books';
import { mayRead, Tasks } from '../tasks/tasks';

const promptsAtOnce = 100;

@Controller()
export class ConversationController {
  constructor(
    @Inject(Tasks) private readonly tasks: Tasks,
    @Inject(Books) private readonly books: Books,
    @Inject(Names) private readonly names: Names,
  ) {}

  @Serves(getConversation)
  async show(@Called() { params, grant }: Call<typeof getConversation>): Promise<ConversationReport> {
    const { repo, task } = await this.tasks.detail(params.id, grant);
    const [tasks, names] = await Promise.all([this.tasksBeside(task, grant), this.names.of([task.actor.id])]);
    const report = conversationReport(task, tasks, this.books.pricesFor(repo));
    return { repo, name: names.get(task.actor.id), ...report };
  }

  /** A task's id follows from its prompt's number, so they are found by counting, until a stretch has none. */
  private async tasksBeside({ agent, conversation, prompt }: Digest, grant: Grant): Promise<Digest[]> {
    const tasks: Digest[] = [];
    const start = prompt - (prompt % promptsPerPart);
    for (let first = start; first < start + promptsPerPart; first += promptsAtOnce) {
      const ids = Array.from({ length: promptsAtOnce }, (_, index) =>
        ['live', 'telemetry'].map((source) => taskIdOf({ agent, conversation, prompt: first + index, source })),
      );
      const found = await this.tasks.find(ids.flat());
      if (found.length === 0 && first > prompt) break;
      // Anybody can send a task under a conversation's id, from any repository.
      for (const { repo, task } of found)
        if (matchesAny(grant.repos, repo) && mayRead(grant, task.actor.id)) tasks.push(task);
    }
    return tasks;
  }
}
