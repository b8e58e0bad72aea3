import type { Step } from '@economizer/contracts/digest';
import type { actionChars } from '@economizer/contracts/loops';
import { failureKey } from './strain';

/** A recent call, as the rules, the judge and a redirect need it. */
export interface Action {
  did: string;
  edited?: string[];
  error?: string;
  /** Of a failure: the programs that it ran. */
  check?: string;
  /** Its check failed before, but never with this set or number of errors. */
  changed?: true;
  /** Present while the failure counts as evidence of a loop. */
  open?: {
    key: string;
    /** The call whose success would fix it. */
    retry: string;
  };
}

/** Typed by the contract and not imported from it, which would load zod into every hook. */
const maxChars: typeof actionChars = 200;

export function clip(text: string): string {
  const line = text.slice(0, 4 * maxChars).replace(/[\s\p{Cc}]+/gu, ' ');
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).replace(/\p{Cs}$/u, '')}…` : line;
}

function describe(step: Step): string {
  const commands = step.invocations?.map(({ program, args }) => [program, ...args].join(' ')).join('; ');
  return clip(commands || [step.tool, ...(step.edited ?? [])].join(' '));
}

/** An editor that rejects a text is fixed by the next one that it takes, and a command by that command passing. */
function identityOf(step: Step, did: string): string {
  if (step.invocations?.length) return did;
  return step.kind === 'edit' ? '' : (step.fingerprint ?? did);
}

/** However its output is filtered, and whichever tests it selects. */
function checkOf({ subagent = '', tool, invocations = [] }: Step): string {
  const programs = invocations.filter(({ role }) => role === 'check' || role === 'other').map(({ program }) => program);
  return clip(`${subagent} ${tool} ${programs[0] ?? ''}`);
}

/** Retries that led to progress were not a loop. One of each failure stays open, to show if the agent comes back to it. */
function closeRepeats(recent: readonly Action[], check: string): void {
  for (const group of openFailures(recent)) {
    for (const action of group.slice(0, -1)) if (action.check === check) delete action.open;
  }
}

/** Whether the newest call's check has failed in a new way within the window. */
export function isAdvancing(recent: readonly Action[]): boolean {
  return recent.some(({ check, changed }) => changed && check === recent.at(-1)?.check);
}

/** Adds the step to the window, and says whether it fixed a failure there or changed one. */
export function remember(recent: Action[], step: Step, failedAgain: boolean, window: number): boolean {
  const action: Action = { did: describe(step), ...(step.edited?.length && { edited: step.edited.slice(0, 3) }) };
  const sameTool = `${step.subagent ?? ''}\n${step.tool}`;
  const sameCall = `${sameTool}\n${identityOf(step, action.did)}`;
  const key = failureKey(step);
  if (key !== undefined) {
    action.error = clip(step.error ?? (step.exitCode ? `exit code ${step.exitCode}` : step.status));
    // A harness refuses the form of a call, so any call that it lets through fixes that.
    action.open = { key, retry: step.status === 'refused' ? sameTool : sameCall };
    const check = (action.check = checkOf(step));
    if (!failedAgain && step.status === 'failed' && recent.some((earlier) => earlier.check === check)) {
      action.changed = true;
      closeRepeats(recent, check);
    }
  }

  const fixes = ({ open }: Action): boolean =>
    open?.retry === sameTool ? step.status !== 'refused' : open?.retry === sameCall && step.status === 'ok';
  const fixed = recent.filter(fixes).map(({ open }) => open?.key);
  for (const earlier of recent) if (earlier.open && fixed.includes(earlier.open.key)) delete earlier.open;

  recent.push(action);
  recent.splice(0, recent.length - window);
  return fixed.length > 0 || action.changed === true;
}

/** The unfixed failures in the window, grouped by how they failed, the most frequent first. */
export function openFailures(recent: readonly Action[]): Action[][] {
  const groups = new Map<string, Action[]>();
  for (const action of recent) {
    if (action.open) groups.set(action.open.key, [...(groups.get(action.open.key) ?? []), action]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}
