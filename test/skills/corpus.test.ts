import type { Digest, Step } from '@economizer/contracts/digest';
import { attemptsOf } from '@economizer/skills/detectors/commands';
import { detect, wasteIn } from '@economizer/skills/detectors/detect';
import { digestOf } from '@economizer/traces/digest/digest';
import { readHistory } from '@economizer/traces/history/history';
import { corpusSet, corpusSets, describeWithCorpus } from '../harness/corpus';
import { Repository } from './tasks';

/** A task, with the policy that the tasks before it had led to. */
interface Played {
  set: string;
  repo: string;
  digest: Digest;
  texts: string[];
  /** Of the served skills that it exercised: whether it contradicted each. */
  contradicted: boolean[];
  /** Its requests that repeat a failure seen in 3 earlier tasks. */
  repeats: { step: Step; covered: boolean }[];
}

function play(set: string, repo: string, digests: Digest[]): Played[] {
  const repository = new Repository();
  const seenIn = new Map<string | undefined, number>();
  return digests.map((digest) => {
    const { skills } = repository.policy(digest);
    const ids = skills.map(({ id }) => id);
    const given = repository.state.skills.filter(({ fact }) => ids.includes(fact.id)).map(({ fact }) => fact.detector);
    const attempts = attemptsOf(digest.steps);
    const findings = given.flatMap((detector) => detect(detector, attempts) ?? []);
    const prevented = given.flatMap((detector) => wasteIn(detector, attempts)).map(({ step }) => digest.steps[step]);
    const repeats = new Map<number, Played['repeats'][number]>();
    for (const step of digest.steps) {
      if (step.signature === undefined || (seenIn.get(step.signature) ?? 0) < 3) continue;
      repeats.set(step.turn, { step, covered: prevented.includes(step) });
    }

    for (const signature of new Set(digest.steps.map((step) => step.signature))) {
      seenIn.set(signature, (seenIn.get(signature) ?? 0) + 1);
    }
    repository.close(digest);
    const contradicted = findings.map((each) => each.contradicted !== undefined);
    return { set, repo, digest, texts: skills.map(({ text }) => text), contradicted, repeats: [...repeats.values()] };
  });
}

const shareOf = (flags: boolean[]): number => flags.filter(Boolean).length / flags.length;
const outOf = (flags: boolean[]): string => `${flags.filter(Boolean).length} of ${flags.length}`;

describeWithCorpus('skills on the corpus, with no model', () => {
  const sympy = 'github.com/sympy/sympy';
  const testCommand = '`pytest` is not available here; run tests with `bin/test` instead.';
  let played: Played[];
  const tasksOf = (set: string, repo: string) => played.filter((each) => each.set === set && each.repo === repo);
  const learnedFrom = (tasks: Played[]) =>
    tasks.reduce((repository, { digest }) => repository.close(digest), new Repository());

  beforeAll(() => {
    played = corpusSets.flatMap((set) =>
      readHistory([corpusSet(set).folder]).repos.flatMap(({ repo, tasks }) =>
        play(
          set,
          repo,
          tasks.map((task) => digestOf(task, { id: 'admin', trusted: true })),
        ),
      ),
    );
  });

  it("serves sympy's test command from its 10th task on, or sooner", () => {
    const later = tasksOf('mini-swe-agent', sympy).slice(9);
    expect(later).toHaveLength(41);
    for (const { texts } of later) expect(texts).toContain(testCommand);
  });

  it('has it in the policy after all four sets, in either order', () => {
    for (const sets of [corpusSets, corpusSets.toReversed()]) {
      const repository = learnedFrom(sets.flatMap((set) => tasksOf(set, sympy)));
      expect(repository.served({ agent: 'mini-swe-agent' })).toContain(testCommand);
    }
  });

  it("learns the harness's one-command rule, for mini-swe-agent only", () => {
    const repository = learnedFrom(played.filter(({ repo }) => repo === 'github.com/django/django'));
    const told = ['mini-swe-agent', 'codex', 'claude-code'].map((agent) =>
      repository.served({ agent }).join().includes('EXACTLY ONE action'),
    );
    expect(told).toEqual([true, false, false]);
  });

  it('learns that rg is missing once it is, and serves that only where it failed', () => {
    const lacks = ({ digest }: Played) => digest.steps.some(({ error }) => error?.includes('rg: command not found'));
    const isTold = (texts: string[]) => texts.some((text) => text.startsWith('`rg` is not '));
    const django = tasksOf('codex', 'github.com/django/django');
    const failing = django.filter(lacks);
    const { environment } = failing[0]!.digest;
    expect(failing).toHaveLength(46);
    expect(played.filter(({ texts }) => isTold(texts))).toEqual(failing.slice(3));

    const repository = learnedFrom(django);
    const others = new Set([...played.map(({ digest }) => digest.environment), 'never-seen', undefined]);
    others.delete(environment);
    expect(isTold(repository.served({ agent: 'codex', environment }))).toBe(true);
    for (const other of others) expect(isTold(repository.served({ agent: 'codex', environment: other }))).toBe(false);
  });

  it('is contradicted by at most 10% of the later tasks that exercise a served skill', () => {
    const contradicted = played.flatMap((each) => each.contradicted);
    if (process.env.ECONOMIZER_DEBUG) console.log(`Contradicted: ${outOf(contradicted)}`);
    expect(contradicted.length).toBeGreaterThan(500);
    expect(shareOf(contradicted)).toBeLessThanOrEqual(0.1);
  });

  it('has a skill ready for 85% of repeated refusals, and for 60% of other repeated failures', () => {
    const covered = (status: Step['status']) =>
      played
        .flatMap(({ repeats }) => repeats)
        .filter(({ step }) => step.status === status)
        .map((each) => each.covered);
    const [refusals, failures] = [covered('refused'), covered('failed')];
    if (process.env.ECONOMIZER_DEBUG) console.log([refusals, failures].map(outOf));
    expect(shareOf(refusals)).toBeGreaterThanOrEqual(0.85);
    expect(shareOf(failures)).toBeGreaterThanOrEqual(0.6);
  });
});
