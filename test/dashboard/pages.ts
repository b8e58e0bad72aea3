import type { ApiClient } from '@economizer/network/api-client';
import { listConversations } from '@economizer/contracts/api/conversations';
import { listInterventions } from '@economizer/contracts/api/loops';
import { listSkills } from '@economizer/contracts/api/skills';
import { listTasks } from '@economizer/contracts/api/tasks';

/** The address of every page, with a repository's first skill, and a task in which the guard acted if there is one. */
export async function pagesOf(api: ApiClient, repo: string) {
  const query = { repo };
  const { skills } = await api.call(listSkills, { query });
  const guarded = (await api.call(listInterventions, { query })).tasks[0]?.task;
  const task = guarded ?? (await api.call(listTasks, { query })).tasks[0]?.id;
  const [dearest] = (await api.call(listConversations, { query: {} })).rows;
  const tab = (name: string) => `/repository${name}?repo=${encodeURIComponent(repo)}`;
  return {
    overview: '/',
    plan: '/plan',
    budgets: '/budgets',
    'my spend': '/mine',
    repositories: '/repositories',
    conversations: '/conversations',
    'all tasks': '/conversations?list=tasks&sort=time',
    conversation: `/conversations/${dearest?.id}`,
    fleet: '/fleet',
    approvals: '/approvals',
    trials: '/trials',
    settings: '/settings',
    'repository savings': tab(''),
    policy: tab('/policy'),
    skills: tab('/skills'),
    skill: tab(`/skills/${skills[0]?.id}`),
    tools: tab('/tools'),
    loops: tab('/loops'),
    'repository trials': tab('/trials'),
    tasks: tab('/tasks'),
    'repository settings': tab('/settings'),
    task: `/tasks/${task}`,
  };
}
export type Pages = Awaited<ReturnType<typeof pagesOf>>;
