import { issueToken } from '@economizer/contracts/api/admin';
import { ApiClient } from '@economizer/network/api-client';
import { reportOutcome } from '@economizer/contracts/api/ingest';
import { listInterventions } from '@economizer/contracts/api/loops';
import { getTaskCost } from '@economizer/contracts/api/savings';
import { getTask, listTasks } from '@economizer/contracts/api/tasks';
import { taskIdOf } from '@economizer/contracts/hash';
import { request, shell, taskPart, teach } from '../harness/batches';
import { type Service, startService } from '../harness/service';

describe('the routes for tasks', () => {
  let service: Service;
  beforeAll(async () => void (service = await startService('embedded')));
  afterAll(() => service.stop());

  const person = async (repos = ['*']) => {
    const { token } = await service.api.call(issueToken, { body: { roles: ['adapter', 'viewer'], repos } });
    return new ApiClient(service.url, token);
  };

  it.each([1, 3, 6, 7])('lists each task once and as corrected, %i to a page', async (limit) => {
    const repo = `example.com/pages/${limit}`;
    const parts = Array.from({ length: 6 }, () => taskPart({ success: true }));
    const ids = parts.map(({ task }) => taskIdOf(task));
    await teach(service.api, repo, parts.slice(0, 4));
    for (const id of ids.slice(0, 3))
      await service.api.call(reportOutcome, { params: { id }, body: { success: false } });
    await teach(service.api, repo, parts.slice(4));

    const pages = [];
    for (let before: number | null | undefined; before !== null;) {
      const { tasks, next }: any = await service.api.call(listTasks, { query: { repo, limit, before } });
      pages.push(tasks.map(({ id, outcome }: any) => [id, outcome.success]));
      before = next;
    }
    expect(pages).toHaveLength(Math.ceil(6 / limit));
    expect(pages.flat()).toEqual(ids.map((id, index) => [id, index >= 3]).reverse());
  });

  it('has no tasks for an unknown repository', async () => {
    expect(await service.api.call(listTasks, { query: { repo: 'example.com/none' } })).toEqual({
      tasks: [],
      next: null,
    });
  });

  it("shows a task's detail to its actor and to admins alone", async () => {
    const repo = 'example.com/private/work';
    const [owner, colleague, outsider] = await Promise.all([person(), person(), person(['example.com/other/*'])]);
    const guarded = { type: 'intervention', action: 'redirect', applied: true, reason: './confidential keeps failing' };
    const part = taskPart({ events: [request(100_000), shell('./confidential', 'Error: confidential'), guarded] });
    await teach(owner, repo, [part]);
    const [params, query] = [{ id: taskIdOf(part.task) }, { repo }];

    for (const api of [owner, service.api]) {
      expect(await api.call(getTask, { params })).toMatchObject({
        repo,
        task: { steps: [{ error: 'Error: confidential' }] },
      });
      expect(JSON.stringify(await api.call(listInterventions, { query }))).toContain(guarded.reason);
    }
    for (const route of [getTask, getTaskCost]) {
      await expect(colleague.call(route, { params })).rejects.toMatchObject({ status: 403 });
      await expect(outsider.call(route, { params })).rejects.toMatchObject({ status: 404 });
    }
    const lists = [await colleague.call(listTasks, { query }), await colleague.call(listInterventions, { query })];
    expect(lists).toMatchObject([
      { tasks: [{ readable: false, failedCalls: 1, costUsd: expect.closeTo(0.3, 2) }] },
      { total: 1 },
    ]);
    expect(JSON.stringify(lists)).not.toContain('confidential');
  });
});
