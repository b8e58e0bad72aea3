import { loopPrompt } from '@economizer/loops/prompt';
import { proposerPrompt } from '@economizer/skills/model/prompt';
import { relevancePrompt } from '@economizer/tools/relevance/prompt';
import { economizer } from '../harness/cli';
import { type ScriptedModel, startModel } from '../harness/model/server';

const noScript = [{ name: 'npm test', outcome: 'missing' }];
const detector = { scope: [], confirm: noScript, contradict: [{ name: 'npm test', outcome: 'ok' }], needed: noScript };

/** Each prompt, with a right answer to its known case and a wrong one that still fits the schema. */
const cases = [
  [proposerPrompt, { facts: [{ text: 'Run `make check`, not `npm test`.', tasks: [1, 3], detector }] }, { facts: [] }],
  [relevancePrompt, { irrelevant: ['CronCreate'] }, { irrelevant: ['CronCreate', 'WebFetch'] }],
  [
    loopPrompt,
    { reason: 'One error.', stuck: true, confidence: 0.9 },
    { reason: 'Fine.', stuck: false, confidence: 1 },
  ],
] as const;

let model: ScriptedModel;
beforeAll(async () => (model = await startModel()));
afterAll(() => model.stop());

it.each([
  ['passes a model that answers each known case rightly', 1, 'ok'],
  ['faults one that answers each wrongly', 2, 'problem'],
] as const)('doctor %s', async (_, column, level) => {
  model.play(({ messages }) => {
    const row = cases.find(([prompt]: any) => prompt.render(prompt.knownCase.input) === messages[0]?.text);
    return { text: JSON.stringify(row?.[column]) };
  });
  // The scripted model's port is no Economizer server, which doctor reports apart.
  const env = { ECONOMIZER_MODEL: 'scripted', ECONOMIZER_MODEL_URL: `${model.url}/v1`, ECONOMIZER_URL: model.url };
  const { findings } = JSON.parse((await economizer(['doctor', '--json'], { env })).stdout);

  expect(model.requests).toHaveLength(3);
  expect(findings.slice(-3)).toEqual(
    cases.map(([{ purpose, knownCase }]) => ({
      level,
      detail: expect.stringMatching(new RegExp(`^${purpose}: .*${knownCase.expects}`)),
    })),
  );
});
