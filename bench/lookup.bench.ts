import { issueToken } from '@economizer/contracts/api/admin';
import { request, shell, taskPart } from '../test/harness/batches';
import { Daemon, freePort } from '../scripts/cluster/daemon';
import { type Service, startService } from '../test/harness/service';
import { type Benchmark, type Figure, percentile } from './benchmark';
import { feederOf, ingest, unlimited } from './service/feeding';
import { type Load, load } from './service/load';
import { watchMemory } from './service/usage';

const repositories = 10_000;
const rounds = 5;
const roundMs = 2_000;

const bareServer = `
  const body = Buffer.from(process.env.BODY);
  const headers = { 'content-type': 'application/json', 'content-length': body.length };
  require('node:http')
    .createServer((_, response) => response.writeHead(200, headers).end(body))
    .listen(process.env.PORT, '127.0.0.1', () => console.log('listening'));`;

/** Enough tasks in each repository for a skill, a mask and a budget. Gives the addresses of their policies. */
async function populate(service: Service): Promise<string[]> {
  const tools = ['Bash', 'Read', 'Edit', 'Workflow', 'WebFetch', 'WebSearch', 'NotebookEdit', 'CronCreate', 'Agent'];
  const events = [
    { type: 'catalog', tools: tools.map((name) => ({ name, tokens: 500 })) },
    ...[request(), shell('python run.py', 'bash: python: command not found'), request(), shell('python3 run.py')],
  ];
  const parcels = Array.from({ length: repositories }, (_, index) => {
    const repo = `github.com/acme/service-${index}`;
    const parts = Array.from({ length: 6 }, (): unknown => taskPart({ events, success: true }));
    return { repo, body: JSON.stringify({ v: 1, repo, parts }), events: parts.length * events.length };
  });
  const feeder = await feederOf(service);
  await ingest(service, feeder, parcels, 32);
  await feeder.close();
  return parcels.map(({ repo }) => `/v1/policy?repo=${encodeURIComponent(repo)}&agent=claude-code&mode=headless`);
}

export default {
  async run(): Promise<Figure[]> {
    const service = await startService('embedded', { env: unlimited });
    const memory = watchMemory(service);
    let bare: Daemon | undefined;
    try {
      const paths = await populate(service);
      const { token } = await service.api.call(issueToken, { body: { repos: ['github.com/acme/*'] } });
      const body = await (
        await fetch(`${service.url}${paths[0] ?? ''}`, { headers: { authorization: `Bearer ${token}` } })
      ).text();
      const env = { BODY: body, PORT: String(await freePort()) };
      bare = new Daemon({
        name: 'node:http',
        command: [process.execPath, '-e', bareServer],
        env,
        started: /listening/,
      });
      await bare.start();

      const [ours, theirs]: [Load[], Load[]] = [[], []];
      const first = await load(service.url, paths, token, roundMs);
      for (let round = 0; round < rounds; round++) {
        theirs.push(await load(`http://127.0.0.1:${env.PORT}`, paths, token, roundMs));
        ours.push(await load(service.url, paths, token, roundMs));
      }
      const beside = (key: keyof Load): Pick<Figure, 'value' | 'baseline'> => {
        const [value = NaN, bareValue = NaN] = [ours, theirs].map((loads) =>
          percentile(
            loads.map((each) => each[key]),
            0.5,
          ),
        );
        return { value, baseline: { what: 'node:http', value: bareValue } };
      };
      const what = `lookups of ${body.length} bytes over ${repositories.toLocaleString('en')} repositories`;
      return [
        { what, unit: '/s', ...beside('perSecond'), mustReach: { atLeast: 0.8 } },
        { what: 'their p99', unit: 'ms', ...beside('p99Ms'), mustReach: { atMost: 3 } },
        {
          what: 'the same while each is composed for the first time',
          unit: '/s',
          ...beside('perSecond'),
          value: first.perSecond,
        },
        ...memory(),
      ];
    } finally {
      await bare?.stop();
      await service.stop();
    }
  },
} satisfies Benchmark;
