import { z } from 'zod';
import { aliasSchema } from '../organisation';
import type { Route } from './route';

const response = z.object({
  aliases: z.array(aliasSchema.extend({ joined: z.boolean().describe('Whether all of its history has been moved.') })),
});

export const listAliases = {
  method: 'GET',
  path: '/v1/aliases',
  summary: 'The aliases of the repositories that you may see.',
  access: 'viewer',
  response,
} satisfies Route;

export const addAlias = {
  method: 'POST',
  path: '/v1/aliases',
  summary: 'Make one key stand for another, and move its history there for good. It needs an admin of both.',
  access: 'admin',
  body: aliasSchema,
  response,
} satisfies Route;

export const removeAlias = {
  method: 'POST',
  path: '/v1/aliases/remove',
  summary: 'Let a key stand for itself again. The history that was moved stays where it is.',
  access: 'admin',
  body: aliasSchema.pick({ repo: true }),
  response,
} satisfies Route;
