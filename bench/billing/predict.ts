import type { TracePart } from '@economizer/contracts/trace';
import { applyOverrides } from '@economizer/policy/settings';
import type { Estimate } from '@economizer/replay/estimate';
import { replayAll } from '@economizer/replay/replay';
import { readHistory } from '@economizer/traces/history/history';
import type { Played, Stream } from './stream';

/** What `replay` estimates for these settings, from the transcripts that the agent wrote when it ran alone. */
export function predicted({ home, clock }: Played, settings: NonNullable<Stream['settings']>): Estimate {
  const asPlayed = (recorded: TracePart): TracePart => {
    const part = JSON.parse(clock.restamp(JSON.stringify(recorded))) as TracePart;
    return { ...part, task: { ...part.task, mode: 'interactive' } };
  };
  const repos = readHistory([home], {}).repos.map((repo) => ({ ...repo, tasks: repo.tasks.map(asPlayed) }));
  const overrides = Object.entries(settings).map(([name, value]) => ({ name, value, repos: '*' }));
  return replayAll(repos, { settings: applyOverrides(overrides), catalogs: new Map() }, () => undefined).estimate;
}
