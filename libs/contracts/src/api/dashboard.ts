import { z } from 'zod';
import { timeSchema } from '../names';
import type { Route } from './route';

export const signInCodeMinutes = 30;

/** The code is in the fragment, which a browser sends to no server or proxy. */
export const signInPath = (code: string): string => `/#code=${code}`;

export const describeDashboard = {
  method: 'GET',
  path: '/v1/dashboard',
  summary: 'What the dashboard shows before anybody has signed in.',
  access: 'public',
  response: z.object({
    synthetic: z.boolean().describe('This is `economizer demo`: all its data is generated.'),
    signInUrl: z.string().nullable().describe('Where a browser signs in through the OIDC provider, if there is one.'),
  }),
} satisfies Route;

export const createSignInCode = {
  method: 'POST',
  path: '/v1/dashboard/codes',
  summary: `A code that signs a browser in as the caller, once, within ${signInCodeMinutes} minutes.`,
  access: 'admin',
  response: z.object({ code: z.string() }),
} satisfies Route;

export const startSession = {
  method: 'POST',
  path: '/v1/dashboard/session',
  summary: 'Trade a sign-in code for a token that lasts a working day.',
  access: 'public',
  body: z.object({ code: z.string().max(100) }),
  response: z.object({ token: z.string(), expiresAt: timeSchema }),
} satisfies Route;

export const endSession = {
  method: 'DELETE',
  path: '/v1/dashboard/session',
  summary: "Revoke the caller's token, if it came from a sign-in code.",
  access: ['adapter', 'viewer'],
  response: z.object({ revoked: z.boolean() }),
} satisfies Route;
