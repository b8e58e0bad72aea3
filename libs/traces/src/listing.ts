import { hashOf } from '@economizer/contracts/hash';

// A listing tells the model which skills or agent types a tool can start: a line `- NAME: DESCRIPTION` for each.

/** An entry goes on until the next one or a blank line. Its groups are the name and the description, if it has one. */
export const entryPattern = /^- (.+?)(?:: (.*(?:\n(?!- |$).*)*))?$/gm;

/** Stands for an entry's name in traces and policies. It has 12 bits, so that a great many names fit each id. */
export function entryId(tool: string, name: string): string {
  return hashOf(tool, name).slice(0, 3);
}
