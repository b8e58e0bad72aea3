import type { Digest } from '@economizer/contracts/digest';
import { baseName } from '@economizer/traces/digest/names';
import { type Attempt, attemptsOf } from '../detectors/commands';
import type { Fact } from '../fact';
import { adjustmentOf, nameOf } from './adjustments';
import { creationFor } from './creations';
import { causeOf, isPrepared, isWork } from './differences';
import { failedOnCode, substituteFor } from './substitutes';
import { harnessRule } from './refusals';
import { notInstalled, otherProgram, otherLauncher, otherTool } from './replacements';
import { type Draft, factOf } from './wording';

/** A remedy must come within this many calls of the failure. */
const remedyWindow = 8;

/** Keeps the work on one task linear, and one task from flooding the miner. */
const maxFailures = 24;
const maxSightings = 8;

/** Commands that surround the work, and neither cause a failure nor cure one. */
const filler =
  /^(echo|printf|true|false|pwd|set|:|sleep|which|whereis|type|command|ls|test|\[|head|tail|wc|sort|tee|rm|mkdir|touch|exit|xargs)$/;

/** Help, version and listing commands, which do not show that a tool works. */
const infoOnly = /(^| )((--)?(help|version|list)|tasks|-h|--dry-run|--collect-only)( |$)/;

/** A fact that one task suggests, and the failure that it would have prevented. */
export interface Sighting {
  fact: Fact;
  signature: string;
}

const isSameTool = (a: Attempt, b: Attempt): boolean => baseName(a.parsed.tool) === baseName(b.parsed.tool);

/** The same command, working: the next one after the failure, or else the last one before it. */
function adjusted(failed: Attempt, successes: readonly Attempt[]): Draft | undefined {
  const { program } = failed.parsed;
  const same = successes.filter((each) => each.parsed.program === program && nameOf(each) === nameOf(failed));
  const worked = same.find(({ step }) => step > failed.step) ?? same.at(-1);
  if (!worked) return undefined;
  const cause = causeOf(failed, worked, successes);
  const draft = cause && adjustmentOf(failed, worked, cause);
  // With this topic it supersedes the fact that the program is not installed.
  return draft && failed.missing !== undefined ? { ...draft, topic: ['missing', failed.missing] } : draft;
}

function replaced(
  failed: Attempt,
  successes: readonly Attempt[],
  isOwn: (each: Attempt) => boolean,
): Draft | undefined {
  const { missing, parsed } = failed;
  const next = successes.filter(({ step }) => step > failed.step && step <= failed.step + remedyWindow);
  if (missing === parsed.program && missing !== parsed.tool) {
    const other = next.find((each) => each.parsed.tool === parsed.tool && each.parsed.program !== missing);
    return other && otherProgram(missing, other.parsed.program);
  }
  if (missing === undefined && (!isWork(failed) || failedOnCode(failed))) return undefined;

  const candidates = next.filter((each) => !isOwn(each) && (missing !== undefined || each.edits === failed.edits));
  const relaunched = candidates.find((each) => isSameTool(each, failed) && each.parsed.verb === parsed.verb);
  if (relaunched) {
    const isLauncher =
      relaunched.parsed.program !== parsed.program && causeOf(failed, relaunched, successes)?.kind === 'launcher';
    return isLauncher ? otherLauncher(failed, relaunched) : undefined;
  }
  if (missing === undefined && failed.role !== 'check') return undefined;

  const worked = substituteFor(failed, candidates);
  if (!worked) return undefined;
  // The advice names the other tool and its folder, so only a variable or a setup command can be the real cause.
  const isOnlyChange = missing !== undefined || !isPrepared(failed, worked, successes);
  return isOnlyChange ? otherTool(failed, worked) : undefined;
}

/** Where a line failed for want of one command, its other commands are not to blame. */
function suspectsOf(attempts: readonly Attempt[]): Attempt[] {
  const explained = new Set(attempts.filter(({ missing }) => missing !== undefined).map(({ step }) => step));
  const suspects = new Map<string, Attempt>();
  for (const each of attempts) {
    if (each.status === 'ok' || each.signature === undefined) continue;
    if (each.missing === undefined && (explained.has(each.step) || filler.test(each.parsed.program))) continue;
    const key = `${each.parsed.words}\n${each.folder}\n${each.signature}`;
    if (!suspects.has(key) && suspects.size < maxFailures) suspects.set(key, each);
  }
  return [...suspects.values()];
}

/** The facts that one task's failures, and what worked after them, suggest. */
export function mine({ agent, steps }: Pick<Digest, 'agent' | 'steps'>): Sighting[] {
  const attempts = attemptsOf(steps);
  const suspects = suspectsOf(attempts);
  if (suspects.length === 0) return [];
  // A check that fails on the code was started correctly. The detector confirms the fact only once the check passes.
  const started = attempts.filter(
    (each) =>
      (each.status === 'ok' || failedOnCode(each)) && !filler.test(each.parsed.program) && !infoOnly.test(each.line),
  );
  const passed = started.filter(({ status }) => status === 'ok');
  const written = new Set<string>();
  for (const { edited } of steps) if (edited) for (const file of edited) written.add(baseName(file));
  const isOwn = ({ parsed }: Attempt): boolean => written.has(baseName(parsed.tool));

  const factsFrom = (failed: Attempt, signature: string): (Fact | undefined)[] => {
    if (failed.status === 'refused') return [harnessRule(agent, signature)];
    const { missing } = failed;
    const creation = missing === undefined && isWork(failed) ? creationFor(failed, attempts, isOwn(failed)) : undefined;
    if (creation) return [factOf(creation)];
    if (isOwn(failed) && missing !== failed.parsed.program) return [];
    const successes = failedOnCode(failed) ? passed : started;
    const remedy = adjusted(failed, successes) ?? replaced(failed, successes, isOwn);
    const noRemedy = missing !== undefined && !/[ /]/.test(missing) ? notInstalled(missing) : undefined;
    return [remedy, noRemedy].map((draft) => draft && factOf(draft));
  };

  const sightings = new Map<string, Sighting>();
  for (const failed of suspects) {
    // A missing command is one failure, however the shell or the interpreter words it.
    const signature = failed.missing ?? failed.signature ?? '';
    for (const fact of factsFrom(failed, failed.signature ?? '')) {
      if (fact && !sightings.has(fact.id)) sightings.set(fact.id, { fact, signature: fact.agent ? '' : signature });
    }
  }
  return [...sightings.values()].slice(0, maxSightings);
}
