import { within } from '@economizer/network/deadline';

/** Rejects when `work` takes longer than `ms`. The work itself goes on. */
export async function withDeadline<Result>(ms: number, awaited: string, work: Promise<Result>): Promise<Result> {
  const done = await within(ms, Promise.all([work]));
  if (!done) throw new Error(`Waited ${ms} ms in vain for ${awaited}.`);
  return done[0];
}
