import { z } from 'zod';
import { actorIdSchema, timeSchema } from '../names';
import { tokenSchema } from '../organisation';
import type { Route } from './route';

export const beginSignIn = {
  method: 'GET',
  path: '/v1/sign-in',
  summary: "For a browser: redirects to the company's OIDC provider.",
  access: 'public',
  query: z.object({
    challenge: z
      .string()
      .regex(/^[0-9a-f]{64}$/, 'must be 64 hex digits; copy the whole link')
      .optional()
      .describe('From `economizer login`: the SHA-256 of its verifier. Without it, the dashboard is signed in.'),
  }),
  response: z.string(),
  contentType: 'text/html; charset=utf-8',
} satisfies Route;

export const finishSignIn = {
  method: 'GET',
  path: '/v1/sign-in/callback',
  summary: 'Where the provider sends the browser back. Redirects to the dashboard, or shows the code for a terminal.',
  access: 'public',
  response: z.string(),
  contentType: 'text/html; charset=utf-8',
} satisfies Route;

export const logIn = {
  method: 'POST',
  path: '/v1/sign-in/token',
  summary: 'Trade the code that the browser showed for a token. Only the terminal that began the sign-in can.',
  access: 'public',
  body: z.object({ code: z.string().max(100), verifier: z.string().max(100) }),
  response: tokenSchema.extend({ token: z.string() }),
} satisfies Route;

export const findPerson = {
  method: 'POST',
  path: '/v1/people/find',
  summary: 'The actors of those who signed in under a name. The search is audited, without the name.',
  access: 'admin',
  body: z.object({
    name: z.string().trim().min(1).max(320).describe("An email address, user name or the provider's subject."),
  }),
  response: z.object({
    people: z.array(z.object({ actor: z.string(), signedInAt: timeSchema, tokens: z.array(tokenSchema) })),
  }),
} satisfies Route;

export const revokeActor = {
  method: 'DELETE',
  path: '/v1/actors/:actor/tokens',
  summary: 'Revoke every token of an actor, browser sessions included.',
  access: 'admin',
  params: z.object({ actor: actorIdSchema }),
  response: z.object({ tokens: z.array(tokenSchema) }),
} satisfies Route;
