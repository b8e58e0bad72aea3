import { z } from 'zod';
import { fails, ok, Repository, runner } from '../../../../test/skills/tasks';
import { finds, isRunnable } from '../detectors/expression';
import { proposerPrompt } from './prompt';

const slow = [fails('make e2e', 'error: connection refused'), ok('make services'), ok('make e2e')];
const failure = { name: 'make e2e', outcome: 'failed', error: '(?i)refused' };
const detector = {
  scope: [{ name: 'make e2e' }],
  confirm: [failure, { name: 'make services', outcome: 'ok' }],
  contradict: [{ name: 'make e2e', outcome: 'ok', notAfter: 'services' }],
  needed: [failure],
};
const fact = { text: 'Start `make services` before `make e2e`.', tasks: [1, 2], detector };

const asked = () => new Repository('default', { mine: false }).run(slow, {}, 3).run([ok('ls')], {}, 2);

describe("a model's proposal", () => {
  it('is tested at once on the tasks that the model saw, and then on every task', () => {
    const repository = asked().answer(fact);
    expect(repository.skills).toMatchObject([{ text: fact.text, source: 'model', status: 'active', confirmations: 3 }]);
    expect(repository.run([ok('make e2e')], {}, 3).served()).toEqual([]);
  });

  it('is tested on the tasks that closed while the model thought', () => {
    expect(
      asked()
        .run([ok('make e2e')], {}, 7)
        .answer(fact)
        .skill(fact.text).status,
    ).toBe('retired');
  });

  it.each([
    ['cites tasks on which its detector does not fire', { tasks: [3, 4, 5] }],
    ['cites one task twice, and some that do not exist', { tasks: [1, 1, 0, 99] }],
    ['could never be contradicted', { detector: { ...detector, contradict: [] } }],
    ['is confirmed by any command at all', { detector: { ...detector, confirm: [{}] } }],
    ['needs a backtracking engine', { detector: { ...detector, needed: [{ error: '(a+)\\1(?=b)' }] } }],
    ['has a huge expression', { detector: { ...detector, needed: [{ error: '(a|b){900}' }] } }],
    ['is no one-liner', { text: 'word '.repeat(100) }],
    ['has the wrong shape', { detector: 'all' }],
  ])('is refused if it %s', (_, change) => {
    const repository = asked().answer({ ...fact, ...change });
    expect([repository.skills, repository.question]).toEqual([[], undefined]);
  });

  it('merges into a fact that says the same, whoever proposed that', () => {
    const reworded = {
      ...fact,
      text: '`make e2e` needs `make services` running.',
      detector: { ...detector, confirm: [failure] },
    };
    expect(asked().answer(fact, reworded).skills).toHaveLength(1);

    const mined = new Repository().run(runner.stumbles, {}, 5);
    const jest = [{ name: 'jest', outcome: 'failed' }];
    mined.answer({
      text: 'Use `bin/check`, as `jest` fails.',
      tasks: [1, 2],
      detector: { ...detector, confirm: jest },
    });
    expect(mined.served()).toEqual([runner.text]);
  });

  it('does not return in other words once forgotten', () => {
    const repository = asked().answer(fact).decide('forget', fact.text).run(slow, {}, 5);
    repository.answer({ ...fact, tasks: [7, 8], text: 'The end-to-end suite wants its services up first.' });
    expect(repository.skills.map(({ status }) => status)).toEqual(['forgotten']);
  });
});

describe('the question', () => {
  it('is not put about tasks in which nothing failed, or about late history', () => {
    expect(new Repository().run([ok('make')], {}, 10).run(slow, { late: true }, 10).question).toBeUndefined();
  });

  it('waits for a slow model, and gives way where none answers', () => {
    const repository = asked();
    const { id } = repository.question!;
    expect(repository.run(slow, {}, 15).question?.id).toBe(id);
    expect(repository.run(slow, {}, 5).question?.id).not.toBe(id);
  });

  it('shows commands, outcomes and the facts already known', () => {
    const input = new Repository().run(runner.stumbles, { edits: ['cart.js'] }, 5).question!.input as any;
    const prompt = proposerPrompt.render(input);
    expect(prompt).toContain(
      'Task 5 (edited: cart.js)\nmissing | . | jest src | bash line … jest command not found\nok | . | bin/check src',
    );
    expect(prompt).toContain(runner.text);
  });

  it('has an answer schema that a model can be shown, and a known case that tells good from bad', () => {
    expect(z.toJSONSchema(proposerPrompt.answer)).toHaveProperty('properties.facts');
    const wasted = [{ name: 'npm test', outcome: 'missing' as const }];
    const tests = {
      scope: [],
      confirm: wasted,
      contradict: [{ name: 'npm test', outcome: 'ok' as const }],
      needed: wasted,
    };
    const good = { text: 'There is no `npm test`; run `make check`.', tasks: [1, 3], detector: tests };
    const bad = { ...good, detector: { ...tests, confirm: [{ name: 'yarn' }] } };
    expect([[good], [bad], []].map((facts) => proposerPrompt.knownCase.passes({ facts }))).toEqual([
      true,
      false,
      false,
    ]);
  });
});

it('runs an expression that would hang a backtracking engine', () => {
  expect(isRunnable('^(a+)+$')).toBe(true);
  expect(finds('^(a+)+$', `${'a'.repeat(5000)}!`)).toBe(false);
});
