export interface Operation {
  /** As in `GET /v1/tasks/{id}`. */
  name: string;
  /** Any one of them will do. None for a public route. */
  roles: string[];
  /** Whether a request can say which repositories it is about. */
  namesRepo: boolean;
  /** Makes a valid request, with each field that the route has and `values` gives. */
  call(token: string | undefined, values: Record<string, unknown>): Promise<{ status: number; text: string }>;
}

/** For the required fields that a test does not care about. A route with a new one fails until it is added here. */
const fillers: Record<string, unknown> = {
  id: '0'.repeat(24),
  task: '0'.repeat(24),
  actor: 'nobody',
  issuedBy: 'nobody',
  repo: 'example.com/open/unknown',
  to: 'example.com/open/unknown',
  agent: 'claude-code',
  mode: 'headless',
  environment: 'linux',
  by: 'repository',
  name: 'no-such-name',
  value: null,
  lever: 'no-such-lever',
  decision: 'approve',
  tool: 'Bash',
  text: 'A task.',
  success: true,
  merged: true,
  monthlyUsd: 1_000,
  url: null,
  commits: [{ sha: '0'.repeat(40) }],
  v: 1,
  parts: [],
  requests: [],
  repos: [],
  question: { turns: 1, budget: 1, strain: { calls: 1, edits: 1, errors: 1, repeatShare: 0 }, actions: [{ did: 'x' }] },
};

/** The operations of the server's own OpenAPI page. */
export async function routeTable(url: string): Promise<Operation[]> {
  const { paths, components } = (await (await fetch(`${url}/openapi.json`)).json()) as any;
  return Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([verb, { security, parameters, requestBody }]): Operation => {
      const body = components.schemas[requestBody?.content['application/json'].schema.$ref.split('/').at(-1)];
      const fields: { name: string; in: string; required: boolean; schema: any }[] = [
        ...parameters,
        ...Object.entries(body?.properties ?? {}).map(([name, schema]) => ({
          name,
          in: 'body',
          required: body.required?.includes(name),
          schema,
        })),
      ];
      const method = verb.toUpperCase();
      return {
        name: `${method} ${path}`,
        roles: security.flatMap(({ bearer }: any) => bearer),
        namesRepo: fields.some(({ name, schema }) => /^repos?$/.test(name) && schema.type === 'string'),
        async call(token, values) {
          const filled = (place: string): Record<string, any> =>
            Object.fromEntries(
              fields.flatMap(({ name, in: where, required, schema }) => {
                if (where !== place) return [];
                if (name in values && schema.type !== 'array') return [[name, values[name]]];
                if (required && !(name in fillers)) throw new Error(`${method} ${path} needs a filler for "${name}".`);
                return required ? [[name, fillers[name]]] : [];
              }),
            );
          const address = path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(filled('path')[name]));
          const response = await fetch(`${url}${address}?${new URLSearchParams(filled('query'))}`, {
            method,
            headers: token === undefined ? {} : { authorization: `Bearer ${token}` },
            body: body && JSON.stringify(filled('body')),
          });
          return { status: response.status, text: await response.text() };
        },
      };
    }),
  );
}
