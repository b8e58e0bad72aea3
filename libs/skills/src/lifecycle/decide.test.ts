import { missing, ok, Repository, runner } from '../../../../test/skills/tasks';

const { text, stumbles } = runner;
const twin = '`jest` is not installed here.';
const waiting = () => new Repository().run(stumbles, { actor: 'ann' }, 3);

describe('an approval', () => {
  it.each(['approve', 'pin'] as const)('given by %s can be taken back, and given again', (decision) => {
    const repository = waiting().decide(decision, text).decide('revoke', text);
    expect(repository.served()).toEqual([]);
    expect(repository.skill(text)).toMatchObject({ status: 'waiting', approved: false, pinned: false });
    expect(repository.decide('approve', text).served()).toEqual([text]);
  });

  it('is needed for every skill under skills.requireApproval', () => {
    const repository = new Repository('default', { requireApproval: true }).run(stumbles, {}, 3);
    expect(repository.served()).toEqual([]);
    expect(repository.skill(text)).toMatchObject({ status: 'waiting', holds: ['approval-required'] });
    expect(repository.decide('approve', text).served()).toEqual([text]);
  });
});

describe('forgetting a skill that waits', () => {
  it('takes along the twin that was hidden behind it', () => {
    const repository = waiting().decide('forget', text);
    expect(repository.skill(twin).status).toBe('forgotten');
    expect(repository.run(stumbles, { actor: 'bo' }, 3).served()).toEqual([]);
  });

  it('makes a later fact about the same failure wait', () => {
    const later = '`jest` is not available here; run tests with `npm test` instead.';
    const repository = waiting()
      .decide('forget', text)
      .run([missing('jest src'), ok('npm test')], {}, 3);
    expect(repository.served()).toEqual([]);
    expect(repository.skill(later)).toMatchObject({ status: 'waiting', holds: ['similar-forgotten'] });
    expect(repository.decide('approve', later).served()).toEqual([later]);
  });

  it('leaves a twin that is served', () => {
    const repository = waiting().run([missing('jest src')], { actor: 'bo' });
    expect(repository.decide('forget', text).served()).toEqual([twin]);
  });
});
