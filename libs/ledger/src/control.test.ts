import { Repository } from '../../../test/ledger/repository';
import { corrected, costing, inArm, june, model, request, task } from '../../../test/ledger/tasks';
import { measure } from '@economizer/experiments/reports/measured';
import { noUsage } from '@economizer/pricing/usage';
import { pooledControl } from '@economizer/experiments/section';

/** Every tenth is a control. Costs vary between half and one and a half times the mean, alike in both arms. */
function stream(count: number, treatedUsd: number, header: (treated: boolean, index: number) => object = () => ({})) {
  return Array.from({ length: count }, (_, index) => {
    const treated = index % 10 > 0;
    const usd = (treated ? treatedUsd : 1) * (0.5 + (Math.floor(index / 10) % 5) / 4);
    return task([costing(usd)], { ...inArm(treated), ...header(treated, index) });
  });
}

describe('the measured saving', () => {
  it('says that data are too few, and how many more tasks it takes', () => {
    const { measured } = new Repository().close(stream(100, 0.5));
    expect(measured).toMatchObject({ status: 'too-little-data', saving: null, savedUsd: null });
    expect(measured.tasksNeeded).toBeGreaterThan(1_000);
    expect(measured.summary).toContain(`${measured.tasksNeeded!.toLocaleString('en')} more live tasks`);
    expect(new Repository({ controlShare: 0 }).measured.tasksNeeded).toBeNull();
  });

  it('says how many conversations it leaves out for want of a price, each once', () => {
    const unknown = (conversation: string, prompt: number) =>
      task([request({ input: 1 }, { model: 'in-house-7b' })], { ...inArm(true), conversation, prompt });
    const { measured } = new Repository().close([unknown('a', 0), unknown('a', 1), unknown('b', 0)]);
    expect(measured.summary).toContain('Left out: 2 conversations with unpriced requests');
    expect(new Repository().close(stream(10, 1)).measured.summary).not.toContain('Left out');
  });

  it('is shown with its interval, in dollars too', () => {
    const { status, saving, savedUsd } = new Repository().close(stream(1_000, 0.7)).measured;
    expect(status).toBe('saves');
    expect(saving!.estimate).toBeCloseTo(0.3, 6);
    expect(savedUsd!.estimate).toBeCloseTo(270, 4);
    expect(savedUsd!.low).toBeLessThan(270);
    expect(savedUsd!.high).toBeGreaterThan(270);
  });

  it('is not drowned by one very costly run, whose excess it shows, and takes that out exactly again', () => {
    const repository = new Repository().close(stream(1_000, 0.7));
    const before = repository.measured;
    const costly = task(Array(100).fill(costing(2)), inArm(false));
    const { status, excess, summary } = repository.close([costly]).measured;
    expect(status).toBe('saves');
    expect(excess).toMatchObject({
      conversations: { treated: 0, control: 1 },
      usd: { control: expect.closeTo(200 - 20 * 0.73, 1) },
    });
    expect(summary).toMatch(/Beyond the weight limit, in 1 very costly conversation: .* \$185\.\d+ without/);

    const after = repository.add(corrected(costly, { turns: task([costing(1)]).turns })).measured;
    expect(after.excess).toBeUndefined();
    expect(after.saving!.estimate).toBeCloseTo(before.saving!.estimate, 6);
  });

  it('is net of our own model calls', () => {
    const usage = { ...noUsage(), output: 90 * 40_000 };
    const repository = new Repository().close(stream(1_000, 0.7));
    repository.add({ type: 'model-answered', request: 'r', purpose: 'judge-loop', task: 'ab', model, usage });
    expect(repository.measured.saving!.estimate).toBeCloseTo(0.2, 6);
  });

  it('counts a conversation once, and imported history and inferred outcomes not at all', () => {
    const long = Array.from({ length: 50 }, (_, prompt) =>
      task([costing(1)], { ...inArm(true), conversation: 'one', prompt }),
    );
    const { measured } = new Repository().close([...long, task([costing(1)], { source: 'import', success: true })]);
    expect(measured).toMatchObject({
      conversations: { treated: 1, control: 0 },
      withOutcome: { treated: 0, control: 0 },
    });
  });

  it('counts a conversation once, however many others are open', () => {
    const prompts = [0, 1].flatMap((prompt) =>
      Array.from({ length: 400 }, (_, index) =>
        task([costing(1)], { ...inArm(index % 10 > 0), conversation: `open-${index}`, prompt }),
      ),
    );
    expect(new Repository().close(prompts).measured.conversations).toEqual({ treated: 360, control: 40 });
  });

  it("does not take the control group's colder cache for a saving", () => {
    const tasks = Array.from({ length: 1_000 }, (_, index) => {
      const treated = index % 10 > 0;
      return task([request({ [treated ? 'cacheRead' : 'cacheWrite']: 20_000, output: 1_000 })], inArm(treated));
    });
    const { status, saving } = new Repository().close(tasks).measured;
    expect(status).toBe('inconclusive');
    expect(saving!.estimate).toBeCloseTo(0, 9);
  });

  it('does not let that correction hide the cost of our own text', () => {
    const tasks = Array.from({ length: 1_000 }, (_, index) =>
      index % 10 > 0
        ? task([request({ cacheRead: 20_000, cacheWrite: 160 })], inArm(true, { applied: { injectedTokens: 160 } }))
        : task([request({ cacheWrite: 20_000 })], inArm(false)),
    );
    expect(new Repository().close(tasks).measured.saving!.estimate).toBeCloseTo(-0.1, 9);
  });

  it('starts again when another model takes over, without earlier conversations, and not when the old one returns', () => {
    const opening = (name: string, count: number, header = {}) =>
      Array.from({ length: count }, (_, index) =>
        task([request({ input: 9_000 }, { model: name })], { ...inArm(index % 10 > 0), ...header }),
      );
    const onNewModel = (count: number, header = {}) => opening('claude-sonnet-4-6', count, header);
    const repository = new Repository().close(stream(1_000, 0.5, (_, index) => ({ conversation: `old-${index}` })));
    repository.close(opening(model, 30));
    expect(repository.close(onNewModel(15)).measured.status).toBe('saves');

    const { measured } = repository.close(onNewModel(1)).close(onNewModel(10));
    expect(measured).toMatchObject({ status: 'too-little-data', conversations: { treated: 9, control: 1 } });
    expect(measured.summary).toContain('has changed to claude-sonnet-4-6, so the evidence started again.');
    expect(repository.close(onNewModel(1, { conversation: 'old-0', prompt: 1 })).measured).toEqual(measured);
    expect(repository.close(opening(model, 40)).measured.conversations).toEqual({ treated: 45, control: 5 });
  });

  it('finds no effect in pooling a cheap repository and a dear one that has more controls', () => {
    const cheap = new Repository().close(stream(1_000, 1));
    const halved = (index: number) => ({
      assignment: { arm: index % 2 ? 'control' : 'treatment', probability: 0.5, policyVersion: 'v' },
    });
    const dear = new Repository().close(Array.from({ length: 400 }, (_, index) => task([costing(10)], halved(index))));
    expect(
      measure(pooledControl([cheap.section, dear.section]), cheap.settings.ledger, cheap.now).saving!.estimate,
    ).toBeCloseTo(0, 9);
  });
});

describe('fallback', () => {
  it('follows a measurably higher cost, says why, and can be lifted', () => {
    const repository = new Repository().close(stream(1_000, 1.5));
    const [started] = repository.decide();
    expect(started).toMatchObject({
      type: 'fallback-started',
      evidence: { conversations: { treated: 900, control: 100 } },
    });
    expect(repository.serve()).toMatchObject({
      controlShare: 0,
      notice: expect.stringMatching(/cost 50\.0% \(.*\) more/),
    });
    expect(repository.decide()).toEqual([]);

    repository.now = june + 1;
    repository.add({ type: 'fallback-lifted' }, started!);
    expect(repository.decide()).toEqual([]);
    expect(repository.serve().notice).toBeUndefined();
    expect(repository.measured.status).toBe('costs-more');

    repository.close(stream(1_000, 1.5, () => ({ startedAt: june + 1 })));
    expect(repository.decide()).toMatchObject([{ type: 'fallback-started', round: 1 }]);
  });

  it('follows measurably lower success, however cheap the policy', () => {
    const repository = new Repository().close(
      stream(1_000, 0.5, (treated, index) => ({ success: !treated || index % 3 > 0 })),
    );
    repository.decide();
    expect(repository.serve().notice).toMatch(/Success under the policy was 33\.\d points/);
  });

  it('does not follow a rise within the noise, nor where it is turned off', () => {
    expect(new Repository().close(stream(1_000, 1.05)).decide()).toEqual([]);
    expect(new Repository({ fallback: false }).close(stream(1_000, 1.5)).decide()).toEqual([]);
  });
});
