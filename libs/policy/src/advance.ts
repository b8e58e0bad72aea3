import type { Recorded } from '@economizer/contracts/events';
import type { Learner, LearnerShapes, Records } from '@economizer/contracts/learner';
import type { Settings } from '@economizer/contracts/settings';
import { presetSettings } from './settings';

/** How far one learner has read one stream, and all that it remembers. */
export interface Progress<State = unknown> {
  position: number;
  settings: Settings;
  newestLiveAt: number;
  state: State;
}

/** Why a policy changed. */
export interface Reason {
  seq: number;
  at: number;
  reason: string;
}

/** Where a learner's output goes, other than its state. */
export interface Effects<Shapes extends LearnerShapes = LearnerShapes> {
  hand(seq: number, value: Shapes['handed']): void;
  write(seq: number, page: string, entry: Shapes['entry']): void;
  explain(reason: Reason): void;
}

export function begin<Shapes extends LearnerShapes>(
  learner: Learner<Shapes>,
  revision?: Recorded,
): Progress<Shapes['state']> {
  return { position: 0, settings: presetSettings('default'), newestLiveAt: 0, state: learner.initial(revision) };
}

/** Applies a stream's next event to a learner. Services, rebuilds and `replay` all go through here. */
export function advance<Shapes extends LearnerShapes>(
  learner: Learner<Shapes>,
  progress: Progress<Shapes['state']>,
  recorded: Recorded,
  received: readonly Shapes['handed'][],
  effects: Effects<Shapes>,
  records: Records,
): void {
  const { event, seq, at } = recorded;
  progress.position = seq;
  if (event.type === 'settings-adopted') progress.settings = event.settings;

  let late = false;
  if (event.type === 'task-closed' || event.type === 'task-corrected') {
    const { source, startedAt, endedAt } = event.digest;
    if (source === 'telemetry' && !learner.readsTelemetry) return;
    if (source === 'import') late = (endedAt ?? startedAt ?? 0) < progress.newestLiveAt;
    // An adapter's clock may run ahead, which must not turn all later imports into history.
    else if (source === 'live') progress.newestLiveAt = Math.max(progress.newestLiveAt, Math.min(startedAt ?? at, at));
  }

  learner.evolve(progress.state, recorded, {
    settings: progress.settings,
    late,
    received,
    records,
    hand: (value) => effects.hand(seq, value),
    write: (page, entry) => effects.write(seq, page, entry),
    explain: (reason) => effects.explain({ seq, at, reason }),
  });
}
