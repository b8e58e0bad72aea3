import type { Digest } from '@economizer/contracts/digest';
import { type Conversations, recall, remember } from './recent';

const taskOf = (conversation: string) => ({ agent: 'codex', mode: 'headless', conversation }) as Digest;

it('recalls every part of a conversation from a stored state', () => {
  const conversations: Conversations = { headless: [], interactive: [] };
  const context = { size: 1, prefix: 2, reads: 3, toolOutput: 4, added: { readChars: 5, otherChars: 6, output: 7 } };
  const totals = {
    tasks: 8,
    unpricedTasks: 9,
    usd: 1 / 3,
    coldUsd: 0.1,
    reported: 10,
    solved: 11,
    reportedUsd: 0.2,
    reportedColdUsd: 0.3,
  };
  const trials = [{ id: 'a "b"', treated: false, probability: 0.05 }];
  const conversation = {
    ...recall(conversations, taskOf('a')),
    prompt: 3,
    before: { opening: 0 },
    after: { opening: 12, context, cached: { at: 13, tokens: 14, model: 'm' } },
    enrolment: { treated: true, probability: 0.9, since: 15, witness: 'group-2' as const, totals, trials },
  };
  remember(conversations, 'headless', conversation);

  expect(recall(JSON.parse(JSON.stringify(conversations)), taskOf('a'))).toEqual(conversation);
});

it('forgets the conversation that was active longest ago', () => {
  const conversations: Conversations = { headless: [], interactive: [] };
  const touch = (id: string) =>
    remember(conversations, 'headless', { ...recall(conversations, taskOf(id)), prompt: 0 });
  for (let id = 0; id < 50; id++) touch(String(id));
  touch('0');
  touch('new');

  expect(['0', '1', '2'].map((id) => recall(conversations, taskOf(id)).prompt)).toEqual([0, -1, 0]);
});
