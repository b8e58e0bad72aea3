import { changeSetting, issueToken } from '@economizer/contracts/api/admin';
import type { ApiClient } from '@economizer/network/api-client';
import { getPolicy } from '@economizer/contracts/api/policy';
import { startTrial } from '@economizer/contracts/api/trials';
import { batchesOf } from '@economizer/traces/batches';
import { version as adapterVersion } from 'economizer/package.json';
import { deliver, untilLearned } from '../import/send';
import { clientOf } from '../server/client';
import { tasksOn, type Span } from './history';
import { conversationProjects, type Project, projects } from './projects';

/** As shares of the history. Before going live it is imported, as an organisation's own would be. */
const milestones = { live: 0.2, lean: 0.3, trial: 0.6, departure: 0.5 };

/**
 * Plays the synthetic organisation against a running service. Each day's tasks run under the policy that the service
 * learned from the days before. Gives the number of tasks.
 */
export async function streamHistory(admin: ApiClient, span: Span, onDay: () => void): Promise<number> {
  const cast = await Promise.all(
    [...projects, ...conversationProjects].map(async (project) => ({
      project,
      actors: await actorsOf(admin, project),
    })),
  );
  let total = 0;
  for (let day = 0; day < span.days; day++) {
    if (day === Math.floor(span.days * milestones.lean)) {
      for (const { repo } of conversationProjects.filter(({ takesLean }) => takesLean))
        await admin.call(changeSetting, { body: { repos: repo, name: 'preset', value: 'lean' } });
    }
    if (day === Math.floor(span.days * milestones.trial)) await admin.call(startTrial, { body: { lever: 'effort' } });
    const live = day >= span.days * milestones.live;
    // One at a time: learners that are busy with several repositories pause to let events gather.
    for (const { project, actors } of cast) {
      const { repo, agent, mode } = project;
      // So that the fleet has somebody who has gone quiet, and somebody on an older version.
      const hasLeft = project.team === 'web' && day >= span.days * milestones.departure;
      const actor = day % (actors.length - Number(hasLeft));
      const versions = { agentVersion: actor === 1 ? '1.0.0' : '1.1.0', ...(live && { adapterVersion }) };
      const api = actors[actor] ?? admin;
      const policy = live ? await api.call(getPolicy, { query: { repo, agent, mode } }) : undefined;
      const tasks = tasksOn(project, day, span, policy).map((part) => ({
        ...part,
        task: { ...part.task, ...versions },
      }));
      if (tasks.length === 0) continue;
      const { added, head, refused } = await deliver(api, batchesOf(repo, tasks), () => 0);
      if (refused) throw new Error(refused);
      total += added;
      await untilLearned(api, repo, head);
    }
    onDay();
  }
  return total;
}

function actorsOf(admin: ApiClient, { repo, team, actors }: Project): Promise<ApiClient[]> {
  return Promise.all(
    Array.from({ length: actors }, async (_, index) => {
      const body = { actor: `synthetic-${team}-${index + 1}`, team, repos: [repo] };
      return clientOf(admin.url, (await admin.call(issueToken, { body })).token);
    }),
  );
}
