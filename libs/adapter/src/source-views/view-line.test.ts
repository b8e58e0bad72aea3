import { ViewLine } from './view-line';

it('refuses one change of a viewed file when the host falls silent, and none of another file', async () => {
  const line = new ViewLine((event) => Promise.resolve(event === 'ViewRead' ? { view: 'a=1' } : {}), 'id');
  await line.read({ path: '/a.py', request: '', firstLine: 1, content: 'a = 1' });
  const refusals = [];
  for (const path of ['/b.py', '/a.py', '/a.py']) refusals.push((await line.change({ path })).refusal);
  expect(refusals).toEqual([undefined, expect.stringContaining('Read the file again'), undefined]);
});
