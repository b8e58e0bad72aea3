import type { SkillSettings } from '@economizer/contracts/skills';
import type { Evidence, TaskOrigin } from '../fact';
import { corroborate, type Corroboration } from '../safety/corroboration';

/** Contradictions in a row of one of a fact's claims. */
interface Streak {
  length: number;
  actors: string[];
  trusted?: true;
}

/** The evidence for and against a fact, in one environment or over all of them. */
export interface EvidenceSummary {
  phase: 'candidate' | 'confirmed' | 'retired';
  support: number;
  /** Confirmations since it was new or last retired, and the files that they edited; kept until there are enough. */
  counted: number;
  countedEdits: string[];
  countedConversations: string[];
  corroboration: Corroboration;
  /** By `contradict` pattern: that the remedy still works does not show that the failure still occurs. */
  streaks: Streak[];
  /** Decayed counts of the tasks that measure need, and their plain number. */
  need: { needed: number; exercised: number; tasks: number };
  confirmations: number;
  contradictions: number;
  /** Who exercised it last, how many times in a row, and whether anyone else ever did. */
  latest: { actor: string; tasks: number; alone: boolean };
}

/** Evidence, without the part that its conversation has already contributed. */
export interface Observation extends Evidence {
  /** The first task of its conversation to exercise the fact. */
  first: boolean;
  given: boolean;
}

export function emptySummary(): EvidenceSummary {
  return {
    phase: 'candidate',
    support: 0,
    counted: 0,
    countedEdits: [],
    countedConversations: [],
    corroboration: null,
    streaks: [],
    need: { needed: 0, exercised: 0, tasks: 0 },
    confirmations: 0,
    contradictions: 0,
    latest: { actor: '', tasks: 0, alone: true },
  };
}

export function needRate({ need }: EvidenceSummary): number | null {
  return need.exercised > 0 ? Math.min(1, need.needed / need.exercised) : null;
}

export function isNeeded(summary: EvidenceSummary, settings: SkillSettings): boolean {
  return summary.need.tasks < settings.needTasks || (needRate(summary) ?? 0) >= settings.minNeedRate;
}

/** Retired, or never established and last seen to be false. */
export function isContradicted({ phase, streaks }: EvidenceSummary): boolean {
  return phase === 'retired' || (phase === 'candidate' && streaks.some(({ length }) => length > 0));
}

/** Contradicted by more than one untrusted task, which may have run on a broken machine. */
export function isDisputed({ phase, streaks }: EvidenceSummary): boolean {
  return phase === 'retired' || (phase === 'candidate' && streaks.some(({ length, trusted }) => length > 1 || trusted));
}

function measureNeed(
  { need }: EvidenceSummary,
  { origin, findings, first, given }: Observation,
  settings: SkillSettings,
): void {
  if (given && !settings.needWhenGiven) return;
  if (first) {
    const kept = origin.late ? 1 : settings.needDecay;
    need.needed *= kept;
    need.exercised = need.exercised * kept + 1;
    need.tasks++;
  }
  if (findings.needed) need.needed++;
}

function restartCount(summary: EvidenceSummary): void {
  summary.countedEdits = [];
  summary.countedConversations = [];
}

function confirm(summary: EvidenceSummary, origin: TaskOrigin, settings: SkillSettings): void {
  summary.support++;
  summary.confirmations++;
  summary.corroboration = corroborate(summary.corroboration, origin);
  if (summary.phase === 'confirmed') return;

  const shared = origin.edits.filter((file) => summary.countedEdits.includes(file)).length;
  const overlaps = shared > 0 && (settings.overlap === 'any-file' || shared === origin.edits.length);
  const weight = overlaps ? settings.overlapWeight : 1;
  if (summary.counted < settings.confirmations && weight > 0) {
    if (summary.countedConversations.includes(origin.conversation)) return;
    summary.counted += weight;
    summary.countedEdits = [...new Set([...summary.countedEdits, ...origin.edits])];
    summary.countedConversations.push(origin.conversation);
  }
  if (summary.counted < settings.confirmations || summary.support <= 0) return;
  summary.phase = 'confirmed';
  restartCount(summary);
}

function isRefuted({ support, streaks, latest }: EvidenceSummary, settings: SkillSettings): boolean {
  if (settings.retireOn === 'support') return support < 0;
  const actorsNeeded = latest.alone || latest.tasks >= settings.soloTasks ? 1 : 2;
  return streaks.some(({ length, actors }) => length >= settings.contradictions && actors.length >= actorsNeeded);
}

function contradict(summary: EvidenceSummary, claim: number, origin: TaskOrigin, settings: SkillSettings): void {
  summary.support -= settings.contradictionWeight;
  summary.contradictions++;
  while (summary.streaks.length <= claim) summary.streaks.push({ length: 0, actors: [] });
  const { length = 0, actors = [] } = summary.streaks[claim] ?? {};
  summary.streaks[claim] = {
    length: length + 1,
    actors: [...new Set([...actors, origin.actor])].slice(0, 2),
    ...(origin.trusted && { trusted: true }),
  };
  if (!isRefuted(summary, settings)) return;
  summary.phase = 'retired';
  if (!settings.canReturn) return;
  // Reset, so that it can return on as much evidence as a new fact needs.
  Object.assign(summary, { support: 0, counted: 0, corroboration: null, need: { needed: 0, exercised: 0, tasks: 0 } });
  restartCount(summary);
}

/** Late history may confirm a fact that is not retired. It never contradicts one, and ages no evidence. */
export function addObservation(summary: EvidenceSummary, observation: Observation, settings: SkillSettings): void {
  const { origin, findings, first } = observation;
  if (summary.phase === 'retired' && (origin.late || !settings.canReturn)) return;
  if (origin.late && !findings.confirmed) return;
  measureNeed(summary, observation, settings);

  const { actor, tasks, alone } = summary.latest;
  const isSame = actor === '' || actor === origin.actor;
  summary.latest = { actor: origin.actor, tasks: isSame ? tasks + Number(first) : 1, alone: alone && isSame };
  if (!origin.late) {
    if (first) summary.support *= settings.decay;
    for (const at of findings.upheld) if (summary.streaks[at]) summary.streaks[at] = { length: 0, actors: [] };
  }
  if (findings.contradicted !== undefined) contradict(summary, findings.contradicted, origin, settings);
  else if (findings.confirmed) confirm(summary, origin, settings);
}
