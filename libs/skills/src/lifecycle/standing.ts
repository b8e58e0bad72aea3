import type { SkillSettings } from '@economizer/contracts/skills';
import type { Evidence, Witness } from '../fact';
import { backedBy, type Backing } from '../safety/backing';

/** Contradictions in a row of one of a fact's claims. */
interface Streak {
  length: number;
  actors: string[];
  trusted?: true;
}

/** What the evidence in one place says of a fact. */
export interface Standing {
  phase: 'candidate' | 'confirmed' | 'retired';
  support: number;
  /** Confirmations since it was new or last retired, and the files that they edited; kept until there are enough. */
  counted: number;
  countedEdits: string[];
  countedConversations: string[];
  backing: Backing;
  /** By `contradict` pattern: that the remedy still works does not show that the failure still occurs. */
  streaks: Streak[];
  /** Decayed counts of the tasks that measure need, and their plain number. */
  need: { needed: number; exercised: number; tasks: number };
  confirmations: number;
  contradictions: number;
  /** Who exercised it last, how many times in a row, and whether anyone else ever did. */
  latest: { actor: string; tasks: number; alone: boolean };
}

/** Evidence, less what its conversation has already given. */
export interface Observation extends Evidence {
  /** The first task of its conversation to exercise the fact. */
  first: boolean;
  given: boolean;
}

export function newStanding(): Standing {
  return {
    phase: 'candidate',
    support: 0,
    counted: 0,
    countedEdits: [],
    countedConversations: [],
    backing: null,
    streaks: [],
    need: { needed: 0, exercised: 0, tasks: 0 },
    confirmations: 0,
    contradictions: 0,
    latest: { actor: '', tasks: 0, alone: true },
  };
}

export function needRate({ need }: Standing): number | null {
  return need.exercised > 0 ? Math.min(1, need.needed / need.exercised) : null;
}

export function isNeeded(standing: Standing, settings: SkillSettings): boolean {
  return standing.need.tasks < settings.needTasks || (needRate(standing) ?? 0) >= settings.minNeedRate;
}

/** Retired, or never established and last seen to be false. */
export function isContradicted({ phase, streaks }: Standing): boolean {
  return phase === 'retired' || (phase === 'candidate' && streaks.some(({ length }) => length > 0));
}

/** Contradicted by more than one untrusted task, which may have run on a broken machine. */
export function isDisputed({ phase, streaks }: Standing): boolean {
  return phase === 'retired' || (phase === 'candidate' && streaks.some(({ length, trusted }) => length > 1 || trusted));
}

function measureNeed(
  { need }: Standing,
  { witness, findings, first, given }: Observation,
  settings: SkillSettings,
): void {
  if (given && !settings.needWhenGiven) return;
  if (first) {
    const kept = witness.late ? 1 : settings.needDecay;
    need.needed *= kept;
    need.exercised = need.exercised * kept + 1;
    need.tasks++;
  }
  if (findings.needed) need.needed++;
}

function restartCount(standing: Standing): void {
  standing.countedEdits = [];
  standing.countedConversations = [];
}

function confirm(standing: Standing, witness: Witness, settings: SkillSettings): void {
  standing.support++;
  standing.confirmations++;
  standing.backing = backedBy(standing.backing, witness);
  if (standing.phase === 'confirmed') return;

  const shared = witness.edits.filter((file) => standing.countedEdits.includes(file)).length;
  const overlaps = shared > 0 && (settings.overlap === 'any-file' || shared === witness.edits.length);
  const weight = overlaps ? settings.overlapWeight : 1;
  if (standing.counted < settings.confirmations && weight > 0) {
    if (standing.countedConversations.includes(witness.conversation)) return;
    standing.counted += weight;
    standing.countedEdits = [...new Set([...standing.countedEdits, ...witness.edits])];
    standing.countedConversations.push(witness.conversation);
  }
  if (standing.counted < settings.confirmations || standing.support <= 0) return;
  standing.phase = 'confirmed';
  restartCount(standing);
}

function isRefuted({ support, streaks, latest }: Standing, settings: SkillSettings): boolean {
  if (settings.retireOn === 'support') return support < 0;
  const actorsNeeded = latest.alone || latest.tasks >= settings.soloTasks ? 1 : 2;
  return streaks.some(({ length, actors }) => length >= settings.contradictions && actors.length >= actorsNeeded);
}

function contradict(standing: Standing, claim: number, { actor, trusted }: Witness, settings: SkillSettings): void {
  standing.support -= settings.contradictionWeight;
  standing.contradictions++;
  while (standing.streaks.length <= claim) standing.streaks.push({ length: 0, actors: [] });
  const { length = 0, actors = [] } = standing.streaks[claim] ?? {};
  standing.streaks[claim] = {
    length: length + 1,
    actors: [...new Set([...actors, actor])].slice(0, 2),
    ...(trusted && { trusted }),
  };
  if (!isRefuted(standing, settings)) return;
  standing.phase = 'retired';
  if (!settings.canReturn) return;
  // It returns as a new fact would, however long it has been false.
  Object.assign(standing, { support: 0, counted: 0, backing: null, need: { needed: 0, exercised: 0, tasks: 0 } });
  restartCount(standing);
}

/** Late history may confirm a fact that is not retired. It never contradicts one, and ages no evidence. */
export function weigh(standing: Standing, observation: Observation, settings: SkillSettings): void {
  const { witness, findings, first } = observation;
  if (standing.phase === 'retired' && (witness.late || !settings.canReturn)) return;
  if (witness.late && !findings.confirmed) return;
  measureNeed(standing, observation, settings);

  const { actor, tasks, alone } = standing.latest;
  const isSame = actor === '' || actor === witness.actor;
  standing.latest = { actor: witness.actor, tasks: isSame ? tasks + Number(first) : 1, alone: alone && isSame };
  if (!witness.late) {
    if (first) standing.support *= settings.decay;
    for (const at of findings.upheld) if (standing.streaks[at]) standing.streaks[at] = { length: 0, actors: [] };
  }
  if (findings.contradicted !== undefined) contradict(standing, findings.contradicted, witness, settings);
  else if (findings.confirmed) confirm(standing, witness, settings);
}
