import { listTrials, startTrial, stopTrial, type TrialReport } from '@economizer/contracts/api/trials';
import type { Interval } from '@economizer/contracts/ledger';
import { headOf, notesOn } from '@economizer/experiments/reports/notes';
import { describeInterval } from '@economizer/experiments/statistics/wording';
import { count } from '@economizer/format/figures';
import { connect } from '../server/connect';
import { checkRepo } from '../terminal/repo-option';
import { type JsonOption, report } from '../terminal/report';
import { paint, printable } from '../terminal/text';

export interface ListOptions extends JsonOption {
  repo?: string;
}

export interface StartOptions extends ListOptions {
  value?: string;
}

export async function list(options: ListOptions): Promise<void> {
  await checkRepo(options);
  const answer = await connect().call(listTrials, { query: { repo: options.repo, limit: 100 } });
  report(options, answer, ({ trials, levers }) =>
    trials.length > 0
      ? trials.map(renderTrial).join('\n\n')
      : `No trials yet. Start one with \`economizer trial start LEVER\`: ${levers.map(({ name }) => name).join(', ')}.`,
  );
}

export async function start(lever: string, options: StartOptions): Promise<void> {
  const trial = await connect().call(startTrial, { body: { lever, value: options.value, repos: options.repo } });
  report(options, trial, ({ id, value, repos, notice }) =>
    printable(
      `Started ${id} in ${repos === '*' ? 'all repositories' : repos}, with: ${value}\n` +
        (notice ??
          "Outcomes decide it: an interactive conversation's commits, `economizer run --verify`, or reports from CI."),
    ),
  );
}

export async function stop(id: string, options: JsonOption): Promise<void> {
  const trial = await connect().call(stopTrial, { params: { id } });
  report(options, trial, ({ id }) => `Stopped ${id}. New conversations run without it.`);
}

function renderTrial(trial: TrialReport): string {
  const { id, status, repos, evidence, assessment, decision, rulings, served } = trial;
  const { conversations, withOutcome, saving, savingOfBill, savingPerSolved, successChange } = evidence;
  const shown = (interval: Interval | null, unit: '%' | ' points'): string =>
    interval ? describeInterval(interval, unit) : 'too little data';
  const head = headOf(trial);
  const facts = {
    value: head.value,
    repositories: repos,
    'served here': served === undefined ? undefined : (served?.value ?? 'nothing'),
    conversations: `${count(conversations.treated)} with it, ${count(conversations.control)} without; ${count(withOutcome.treated + withOutcome.control)} have an outcome`,
    ...(savingOfBill === undefined
      ? { 'saving per conversation': shown(saving, '%') }
      : { 'saving from the trigger': shown(saving, '%'), 'saving on the whole bill': shown(savingOfBill, '%') }),
    'saving per solved task': shown(savingPerSolved, '%'),
    'change in success': shown(successChange, ' points'),
    decision: decision?.reason,
    'so far': status === 'running' ? assessment : undefined,
  };
  const lines = [
    ...Object.entries(facts).flatMap(([name, fact]) => (fact === undefined ? [] : `${name.padEnd(26)}${fact}`)),
    ...(trial.delivery?.reasons ?? []),
    ...notesOn(trial),
    ...rulings.map(
      ({ repo, variant, outcome, reason }) =>
        `${variant} ${outcome === 'harmed' ? 'rolled back' : 'promoted'} in ${repo}: ${reason}`,
    ),
  ];
  return [`${paint('bold', id)}  ${head.status}`, ...lines.map((line) => `  ${printable(line)}`)].join('\n');
}
