// Loaded into a server ahead of its own code. It notes every route that the router is given, however it is given.
const { subscribe } = require('node:diagnostics_channel');
const { appendFileSync } = require('node:fs');

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => appendFileSync(process.env.ROUTES_FILE, `${method} ${url}\n`));
});
