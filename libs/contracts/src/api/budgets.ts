import { z } from 'zod';
import { alertSchema, budgetSchema, type Scope, scopeSchema, standingSchema } from '../budgets';
import { timeSchema } from '../names';
import { audienceSchema } from '../policy';
import { paging } from './paging';
import type { Route } from './route';

const hasOneScope = ({ team, repos, workload, actor }: Scope): boolean =>
  [team, repos, workload, actor].filter(Boolean).length <= 1;
const oneScope = 'A budget is for one team, pattern, workload or actor: name at most one';

const personName = z.string().optional().describe("The person's name, where the organisation shows names.");

const namedStandingSchema = standingSchema.extend({ name: personName });
export type NamedStanding = z.infer<typeof namedStandingSchema>;

export const listBudgets = {
  method: 'GET',
  path: '/v1/budgets',
  summary: "The budgets that the caller may see, with this month's spend and a forecast.",
  access: ['adapter', 'viewer'],
  response: z.object({
    month: z.string().describe('As `2026-01`, in UTC.'),
    budgets: z.array(namedStandingSchema).describe('Those that an admin set, but for the one for each person.'),
    eachPerson: budgetSchema
      .extend({
        people: z
          .array(namedStandingSchema)
          .describe('Highest spend first. Viewers see others only with `ledger.showNames`.'),
      })
      .nullable(),
    paused: z.array(z.string()).describe('The patterns of the paused repositories, where no cap refuses a run.'),
  }),
} satisfies Route;

export const scrapeSpend = {
  method: 'GET',
  path: '/v1/budgets/metrics',
  summary: "This month's spend and budgets, for Prometheus. It needs a token for all repositories.",
  access: 'viewer',
  response: z.string(),
  contentType: 'text/plain; version=0.0.4; charset=utf-8',
} satisfies Route;

export const setBudget = {
  method: 'POST',
  path: '/v1/budgets',
  summary: 'Set or change the monthly budget of the organisation, a team, a pattern, a workload or people.',
  access: 'admin',
  body: budgetSchema
    .extend({
      cap: z.boolean().optional().describe('Without it a new budget only warns, and a changed one stays as it was.'),
    })
    .refine(hasOneScope, oneScope),
  response: budgetSchema.extend({
    notice: z.string().optional().describe('That it is spent already, or that nothing was spent under this name.'),
  }),
} satisfies Route;

export const removeBudget = {
  method: 'POST',
  path: '/v1/budgets/remove',
  summary: 'Remove a budget.',
  access: 'admin',
  body: scopeSchema.refine(hasOneScope, oneScope),
  response: budgetSchema,
} satisfies Route;

export const checkCap = {
  method: 'GET',
  path: '/v1/budgets/cap',
  summary: "Whether a cap refuses the caller's new headless run. Never cache the answer; without one, run.",
  access: ['adapter', 'viewer'],
  query: audienceSchema.pick({ repo: true, workload: true }),
  response: z.object({ reached: z.string().nullable().describe('The reason to give, or null.') }),
} satisfies Route;

const listedAlertSchema = z.object({
  alert: alertSchema,
  text: z.string().describe('What the webhook is told.'),
  deliveredAt: timeSchema.nullable(),
  failure: z.string().optional().describe('Why the last attempt to deliver it failed. It is tried again.'),
});
export type ListedAlert = z.infer<typeof listedAlertSchema>;

export const listAlerts = {
  method: 'GET',
  path: '/v1/budgets/alerts',
  summary: 'The alerts that the caller may see, newest first.',
  access: ['adapter', 'viewer'],
  query: z.object(paging(50, 1_000)),
  response: z.object({
    total: z.int(),
    alerts: z.array(listedAlertSchema),
    hasWebhook: z.boolean().describe('Without one, alerts are only listed here.'),
  }),
} satisfies Route;

const webhookSchema = z.object({
  host: z.string().nullable().describe('Null where none is set. The rest of the address is never shown.'),
});

export const getWebhook = {
  method: 'GET',
  path: '/v1/budgets/webhook',
  summary: 'Where alerts go.',
  access: 'admin',
  response: webhookSchema,
} satisfies Route;

export const setWebhook = {
  method: 'POST',
  path: '/v1/budgets/webhook',
  summary: "Send alerts to a webhook that takes Slack's `{text}`, this month's unsent ones too. Null removes it.",
  access: 'admin',
  body: z.object({
    url: z
      .url({ protocol: /^https?$/, error: 'must be an http or https address' })
      .max(2_000)
      .nullable(),
  }),
  response: webhookSchema,
} satisfies Route;

export const testWebhook = {
  method: 'POST',
  path: '/v1/budgets/webhook/test',
  summary: 'Send the webhook a test message, and fail with the cause if it is not taken.',
  access: 'admin',
  response: webhookSchema,
} satisfies Route;
