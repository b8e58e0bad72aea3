import { ViewClient } from './client';

it('refuses one change of a viewed file when the host falls silent, and none of another file', async () => {
  const client = new ViewClient((event) => Promise.resolve(event === 'source-views.read' ? { view: 'a=1' } : {}), 'id');
  await client.read({ path: '/a.py', request: '', firstLine: 1, content: 'a = 1' });
  const refusals = [];
  for (const path of ['/b.py', '/a.py', '/a.py']) refusals.push((await client.change({ path })).refusal);
  expect(refusals).toEqual([undefined, expect.stringContaining('Read the file again'), undefined]);
});
