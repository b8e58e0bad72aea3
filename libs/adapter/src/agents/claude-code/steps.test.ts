import { Steps } from './steps';

const use = (id: string) => [{ type: 'tool_use', id, name: 'Bash', input: { command: id } }];
const result = (id: string) => [{ type: 'tool_result', tool_use_id: id, content: 'No.', is_error: true }];

it("counts one answer's calls as one turn, though a result comes before the model has written the next call", () => {
  const steps = new Steps();
  const turnOf = (agent: string | undefined, ...ids: string[]) => {
    steps.begin(agent);
    return ids.map((id) => (steps.add(agent, use(id)) ?? steps.add(agent, result(id)))?.isSameTurn);
  };
  expect([turnOf(undefined, 'a', 'b'), turnOf('helper', 'c'), turnOf(undefined, 'd')]).toEqual([
    [false, true],
    [false],
    [false],
  ]);
});

it('gives each result with its own call', () => {
  const steps = new Steps();
  steps.add('helper', [...use('a'), ...use('b')]);
  expect(steps.add('helper', result('b'))).toMatchObject({
    agent_id: 'helper',
    tool_calls: [{ tool_name: 'Bash', tool_input: { command: 'b' }, tool_response: 'No.', is_error: true }],
  });
});
