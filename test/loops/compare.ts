// Prints the tables of docs/evidence/loops.md.
import { interventionsOf } from '@economizer/loops/replay';
import { corpusSets, hasCorpus, noCorpus } from '../harness/corpus';
import {
  corpusRuns,
  isPrompt,
  isResolved,
  judgedRules,
  knowingJudge,
  loopCalls,
  promptly,
  type Run,
  rules,
  withLoops,
} from './comparison';

function table(heading: string[], rows: (string | number)[][]): void {
  const lines = [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}

const howMany = (runs: Run[], test: (run: Run) => boolean) => runs.filter(test).length;
const percent = (runs: Run[], test: (run: Run) => boolean) =>
  `${((100 * howMany(runs, test)) / runs.length).toFixed(1)}%`;

function questionsPerRun(runs: Run[], preset: keyof Run['guards']): string {
  let asked = 0;
  for (const run of runs) interventionsOf(run.steps, run.guards[preset], (each) => (asked++, knowingJudge(run)(each)));
  return (asked / runs.length).toFixed(2);
}

if (!hasCorpus) throw new Error(`Cannot compare: ${noCorpus}.`);
const runs = corpusRuns();
const resolved = runs.filter(isResolved);
const others = runs.filter((run) => !isResolved(run));
const looped = withLoops(runs);

console.log(`${resolved.length} resolved runs, ${others.length} others, ${looped.length} with a loop spliced in.\n`);
table(
  ['rule', 'resolved: only redirected', 'resolved: stopped', 'others: only redirected', 'others: stopped'],
  Object.entries(rules).map(([name, rule]) => [
    name,
    ...[resolved, others].flatMap((group) => [
      howMany(group, (run) => rule(run).first !== undefined && rule(run).stop === undefined),
      howMany(group, (run) => rule(run).stop !== undefined),
    ]),
  ]),
);
table(
  ['set', 'resolved', 'redirected', 'questions to the judge per run', 'the same, `paper`'],
  corpusSets.map((set) => {
    const ofSet = runs.filter((run) => run.set === set);
    const good = ofSet.filter(isResolved);
    const redirected = percent(good, (run) => rules['Guard, no model'](run).first !== undefined);
    return [set, good.length, redirected, questionsPerRun(ofSet, 'default'), questionsPerRun(ofSet, 'paper')];
  }),
);
table(
  ['rule', `acts within ${promptly} calls`, `stops within ${loopCalls}`, 'median calls to a stop'],
  Object.entries({ ...judgedRules, ...rules }).map(([name, rule]) => {
    const stops = looped.map((run) => (rule(run).stop ?? NaN) + 1 - run.loop!.start).filter((calls) => calls > 0);
    const stopped = `${((100 * stops.length) / looped.length).toFixed(1)}%`;
    const median = stops.sort((a, b) => a - b)[stops.length >> 1];
    return [name, percent(looped, (run) => isPrompt(run, rule(run))), stopped, median];
  }),
);
