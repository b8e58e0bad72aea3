import { hashOf } from '@economizer/contracts/hash';

/** One task was given these skills. */
export interface Delivery {
  actor: string;
  skills: string[];
  task: string;
  at: number;
}

export interface Recipient {
  skill: string;
  actor: string;
  tasks: number;
  lastTask: string;
  lastAt: number;
}

export const recipientPages = 'recipients/';

/** Actors are spread over 16 pages, so that a task rewrites a small part of the record. */
export function recipientPageOf(actor: string): string {
  return `${recipientPages}${hashOf(actor).slice(0, 1)}`;
}

export function addDelivery(page: Recipient[] = [], { actor, skills, task, at }: Delivery): Recipient[] {
  const own = page.filter((each) => each.actor === actor);
  for (const skill of skills) {
    const known = own.find((each) => each.skill === skill);
    if (known) Object.assign(known, { tasks: known.tasks + 1, lastTask: task, lastAt: at });
    else page.push({ skill, actor, tasks: 1, lastTask: task, lastAt: at });
  }
  return page;
}
