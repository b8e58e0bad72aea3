import { z } from 'zod';
import { repoSchema } from '../names';
import type { Route } from './route';

export const findRepository = {
  method: 'GET',
  path: '/v1/repository',
  summary: 'Whether a repository is known, and if not, which of yours have a similar name.',
  access: ['adapter', 'viewer'],
  query: z.object({ repo: repoSchema }),
  response: z.object({
    repo: z.string().describe('The key under which it is kept.'),
    known: z.boolean().describe('Whether anything was recorded for it.'),
    similar: z.array(z.string()).describe('For viewers. The most alike first; at most 3.'),
  }),
} satisfies Route;
