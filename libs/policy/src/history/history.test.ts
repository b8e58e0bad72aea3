import type { StoredVersion } from '@economizer/contracts/api/policy';
import { pauseNotice } from '../notices';
import { pageOf } from './reasons';
import { historyOf, previousEntry, withServed } from './versions';

const policy = (version: string, notice?: string): any => ({ version, notice });

/** Each is `version`, or `version@environment`. */
function served(...steps: string[]): StoredVersion[] {
  return steps.reduce<StoredVersion[]>((history, step, at) => {
    const [version, environment] = step.split('@');
    return (
      withServed(history, {
        at,
        environment,
        policy: policy(version!, version === 'paused' ? pauseNotice : undefined),
      }) ?? history
    );
  }, []);
}
const versionsOf = (entries: StoredVersion[]) => entries.map((each) => each.policy.version).join(' ');

it('keeps the order of each place, and one entry for a change that several made', () => {
  const history = served('a@ci', 'a@mac', 'b@ci', 'b@ci', 'b@mac', 'a@ci', 'c@mac', 'a@mac');
  expect(versionsOf(history)).toBe('a b a c a');
  expect(versionsOf(historyOf(history, { environment: 'ci' }))).toBe('a b a');
  expect(versionsOf(historyOf(history, { environment: 'mac' }))).toBe('a b c a');
});

it('gives a job with a build number in its name no entry of its own', () => {
  expect(served(...Array.from({ length: 300 }, (_, build) => `a@${build}`))).toHaveLength(1);
});

it.each([
  ['after a return', 'a b a', 'a', undefined, 'b'],
  ['while the current one has not been fetched', 'a b', 'c', undefined, 'b'],
  ['after a pause', 'a b paused b', 'b', undefined, 'a'],
  ['while frozen', 'a b c', 'b', 'b', 'a'],
  ['while frozen at the first', 'a b', 'a', 'a', undefined],
])('finds the previous version %s', (_, steps, current, frozen, expected) => {
  const entry = previousEntry(served(...steps.split(' ')), policy(current), frozen && policy(frozen));
  expect(entry?.policy.version).toBe(expected);
});

it("puts each of the organisation's decisions on one page of reasons, in order", () => {
  const reasons = (learner: string, count: number, step: number) =>
    Array.from({ length: count }, (_, index) => ({ seq: index + 1, at: index * step, learner, reason: '' })).reverse();
  const [learned, decided] = [reasons('ledger', 250, 10), reasons('organisation', 600, 5)];
  const all = [];
  for (let before: number | null = Infinity; before !== null;) {
    const page = pageOf(learned, decided, before);
    all.push(...page.reasons);
    before = page.next;
  }
  expect(all).toEqual([...learned, ...decided].sort((a, b) => b.at - a.at));
});
