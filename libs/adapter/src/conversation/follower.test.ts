import { openCode } from '@economizer/traces/readers/opencode';
import { Follower } from './follower';

it("begins a task for a subagent's request that is heard before any of the main thread", () => {
  const follower = new Follower({ format: openCode }, '/srv');
  const time = { created: Date.now() };
  follower.hear({ info: { id: 'main' }, messages: [{ info: { role: 'user', time }, parts: [{ type: 'text' }] }] });
  expect(follower.read(false).parts).toEqual([]);

  const reply = { info: { role: 'assistant', time, tokens: { input: 9 } } };
  follower.hear({ info: { id: 'child', parentID: 'main' }, messages: [reply] }, 'child');
  expect(follower.read(false)).toMatchObject({
    parts: [{ task: { prompt: 0 }, events: [] }],
    ofSubagents: [{ type: 'request', subagent: 'child' }],
  });
});
