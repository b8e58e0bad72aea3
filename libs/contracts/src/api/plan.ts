import { z } from 'zod';
import { patternSchema } from '../names';
import type { Route } from './route';

const usd = z.number();

const savingSchema = z.object({
  usd: usd.describe('Signed. Task success is not in it.'),
  pessimisticUsd: usd,
  share: z.number().describe('Of what was spent.'),
  monthlyUsd: usd.nullable().describe('In `lastMonth`.'),
});
export type Saving = z.infer<typeof savingSchema>;

const stepSchema = savingSchema.extend({
  title: z.string(),
  summary: z.string(),
  basis: z.enum(['computed', 'estimated']),
  risk: z.string(),
  command: z.string(),
  setting: z
    .object({ name: z.string(), value: z.string() })
    .nullable()
    .describe('What the command sets. Null in a replay, for a lever that is on by default.'),
});
export type PlanStep = z.infer<typeof stepSchema>;

const planSchema = z.object({
  costUsd: usd.nullable().describe('Null where nothing has a price.'),
  lastMonth: z
    .object({ from: z.string(), to: z.string(), costUsd: usd })
    .nullable()
    .describe('The 30 days up to the newest task. Null where no task has a time.'),
  steps: z.array(stepSchema.extend({ lever: z.string() })).describe('The levers that would save, the most first.'),
  lean: stepSchema.nullable().describe('All levers together, those that lose included. Null where they do not save.'),
  againstDefaults: savingSchema
    .extend({ savedByDefaultsUsd: usd })
    .nullable()
    .describe("What is left of `lean` under the agents' present defaults, where the history is older than those."),
  advice: z.array(z.object({ text: z.string(), usd })).describe('Savings that only the user can apply.'),
  tiers: z
    .array(z.object({ title: z.string(), usd, basis: z.enum(['computed', 'upper bound']), remedy: z.string() }))
    .describe('What priority and fast tiers cost beyond the standard one.'),
  trials: z
    .array(z.object({ lever: z.string(), title: z.string(), summary: z.string(), stakeUsd: usd, command: z.string() }))
    .describe('Levers whose saving only a trial can show, with the spend that they bear on.'),
});
export type Plan = z.infer<typeof planSchema>;

export const getPlan = {
  method: 'GET',
  path: '/v1/plan',
  summary:
    'What to do next, in order of dollars. A lever that is on, turned off or on trial in a repository is left out.',
  access: 'viewer',
  query: z.object({ repos: patternSchema.default('*') }),
  response: planSchema.extend({
    repositories: z
      .array(savingSchema.extend({ repo: z.string(), levers: z.array(z.string()) }))
      .describe('The 20 that have the most to save, each with the levers of its own plan.'),
  }),
} satisfies Route;
