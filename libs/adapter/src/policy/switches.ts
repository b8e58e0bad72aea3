import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '@economizer/contracts/hash';
import { allLevers } from '@economizer/levers/catalog';
import { namesIn, writeWhole } from '../files';
import type { Env } from '../options';
import { override } from './notes';
import type { Pin } from './pin';

/** The names in `ECONOMIZER_OFF`, whether or not they are levers. */
export function namedOff(env: Env): string[] {
  return env.ECONOMIZER_OFF?.toLowerCase().match(/[^\s,]+/g) ?? [];
}

/** The levers that a person has turned off without an admin, for their machine or one conversation: a file for each. */
export class Switches {
  constructor(private readonly home: string) {}

  /** Without a conversation, for the machine. */
  set(lever: string, isOff: boolean, conversation?: string): void {
    const file = join(this.folderOf(conversation), lever);
    if (isOff) writeWhole(file, '');
    else rmSync(file, { force: true });
  }

  /** What is off by any of the three ways. */
  offIn(env: Env, conversation?: string): string[] {
    const named = [namedOff(env), namesIn(this.folderOf()), conversation ? namesIn(this.folderOf(conversation)) : []];
    return allLevers.map(({ name }) => name).filter((name) => named.flat().includes(name));
  }

  private folderOf(conversation?: string): string {
    return join(this.home, 'off', conversation === undefined ? 'machine' : hashOf(conversation));
  }
}

/** Takes a lever from a conversation that has begun. Tells whether the conversation had it. */
export function withdraw(pin: Pin, lever: string): boolean {
  if (!override(pin, { levers: { [lever]: 'off' }, forgottenSkills: [] })) return false;
  const { assignment } = pin;
  if (assignment?.applied.values) {
    const { [lever]: _, ...others } = assignment.applied.values;
    assignment.applied.values = others;
  }
  return true;
}

/** Likewise, by the person's own choice. That counts against the lever, unless it only observed. */
export function overrule(pin: Pin, lever: string): boolean {
  const wasActing = lever !== 'loops' || pin.plan.guard?.acts;
  if (!withdraw(pin, lever)) return false;
  if (pin.assignment && wasActing) (pin.assignment.overridden ??= []).push(lever);
  return true;
}

/** Tells whether the pin changed. */
export function turnOff(pin: Pin, levers: readonly string[]): boolean {
  const had = levers.filter((lever) => overrule(pin, lever));
  for (const lever of had) if (pin.assignment) (pin.assignment.skipped ??= {})[lever] = 'turned-off';
  return had.length > 0;
}
