import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** The content security policy: no inline code, no other origins, and no HTML built from strings. */
const contentSecurityPolicy = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const contentTypes: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

type Sender = (request: FastifyRequest, reply: FastifyReply) => void;

function senderOf(file: string, caching: string): Sender {
  const plain = readFileSync(file);
  let packed: Buffer | undefined;
  return (request, reply) => {
    const gzip = request.headers['accept-encoding']?.includes('gzip');
    void reply
      .headers({
        'content-type': contentTypes[extname(file)],
        'content-security-policy': contentSecurityPolicy,
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
        'cache-control': caching,
        vary: 'accept, accept-encoding',
        ...(gzip && { 'content-encoding': 'gzip' }),
      })
      .send(gzip ? (packed ??= gzipSync(plain)) : plain);
  };
}

/** Each built file is a route of its own, held in memory, so no part of a request ever names a path on disk. */
export function serveDashboard(fastify: FastifyInstance): void {
  const index = createRequire(__filename).resolve('#dist/dashboard/index.html');
  const assets = join(dirname(index), 'assets');
  // An asset's name holds a hash of its content.
  for (const name of readdirSync(assets))
    fastify.get(`/assets/${name}`, senderOf(join(assets, name), 'public, max-age=31536000, immutable'));

  const sendPage = senderOf(index, 'no-cache');
  fastify.get('/', sendPage);
  // The dashboard routes its own pages; a program that mistypes an address still gets a 404.
  fastify.get('/*', (request, reply) => {
    if (request.headers.accept?.includes('text/html') && !request.url.startsWith('/v1/')) sendPage(request, reply);
    else reply.callNotFound();
  });
}
