import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '@economizer/adapter/files';
import { Config } from '@economizer/platform/service/config';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { serviceNames } from '../../scripts/cluster/services';
import { programPath } from '../../scripts/packages/programs';
import { filesBelow } from '../agents/suite/world';
import { projectRoot } from '../harness/cli';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { parseYaml } from './github-job';
import { clean, tool } from './tool';

describeWith(['promtool'], 'the alert rules', () => {
  it('fire on each fault, and stay quiet otherwise', async () => {
    expect(await tool('promtool', ['test', 'rules', 'test/deploy/alerts.yaml'])).toMatchObject(clean);
  });
});

describeWith(['compose', 'mongodb'], 'the Compose file', () => {
  const config = (env: Record<string, string>) =>
    tool('compose', ['--file=deploy/compose.yaml', '--env-file=/dev/null', 'config', '--format=json'], env);

  it('runs every service with valid settings, and opens only the api, on loopback', async () => {
    const result = await config({ ECONOMIZER_SERVERS_PASSWORD: 'secret', ECONOMIZER_ADMIN_TOKEN: 'token' });
    expect(result).toMatchObject(clean);
    const { services } = JSON.parse(result.stdout);
    for (const name of serviceNames) {
      expect(services[name].command).toEqual(['node', `dist/${name}.js`]);
      const target = new Config(services[name].environment).target();
      expect(Object.values(target).map((url) => new URL(url))).toMatchObject(
        ['nats', 'mongodb', 'redis'].map((hostname) => ({ hostname, password: 'secret' })),
      );
    }
    const ports = Object.values<any>(services).flatMap((service) => service.ports ?? []);
    expect(ports).toMatchObject([{ host_ip: '127.0.0.1', target: 7420 }]);
  });

  it('has MongoDB start on any kernel, which the setting of its image does not', async () => {
    const { stdout } = await config({ ECONOMIZER_SERVERS_PASSWORD: 'secret', ECONOMIZER_ADMIN_TOKEN: 'token' });
    const { environment, command } = JSON.parse(stdout).services.mongodb;
    const place = [
      '--bind_ip=127.0.0.1',
      `--port=${await freePort()}`,
      '--nounixsocket',
      `--dbpath=${scratchFolder()}`,
    ];
    const mongodb = new Daemon({
      name: 'MongoDB',
      command: [programPath('mongodb'), ...command, ...place],
      env: { GLIBC_TUNABLES: 'glibc.pthread.rseq=0', ...environment },
      started: /Waiting for connections/,
    });
    await mongodb.start();
    await mongodb.kill();
    expect(environment.GLIBC_TUNABLES).toBe('glibc.pthread.rseq=1');
  });

  it('has no default password', async () => {
    const refusal = await config({ ECONOMIZER_ADMIN_TOKEN: 'token' });
    expect(refusal).toMatchObject({ ok: false, stderr: expect.stringContaining('Set it in deploy/.env') });
  });
});

describeWith(['actionlint'], 'the GitHub Action', () => {
  const action = readFileSync(join(projectRoot, 'action.yml'), 'utf8');
  const examples = filesBelow(join(projectRoot, 'deploy/examples/github'));

  it('passes actionlint with its examples, which use only the inputs and outputs that it has', async () => {
    // actionlint reads an action only where a workflow of the same repository uses it.
    const repository = scratchFolder();
    mkdirSync(join(repository, '.git'));
    writeFileSync(join(repository, 'action.yml'), action);
    const lint = (texts: Record<string, string>) => {
      const files = Object.entries(texts).map(([name, text]) => {
        const file = join(repository, '.github/workflows', name);
        writeWhole(file, text.replaceAll(/OWNER\/economizer@\S+/g, './'));
        return file;
      });
      return tool('actionlint', files);
    };
    expect(await lint(examples)).toMatchObject({ ...clean, stdout: '' });
    const misspelt = examples['codex.yaml'].replace('agent: codex', 'agnet: codex');
    expect((await lint({ 'misspelt.yaml': misspelt })).stdout).toContain('input "agnet" is not defined');
  });

  it('has no expression in a script, where an input or an event could be read as code', () => {
    const steps = [action, ...Object.values(examples)]
      .map(parseYaml)
      .flatMap(({ runs, jobs }) => (runs ? [runs] : Object.values<any>(jobs)).flatMap((each) => each.steps));
    const scripts = steps.flatMap(({ run }) => run ?? []);
    expect(scripts.length).toBeGreaterThan(5);
    expect(scripts.filter((script) => script.includes('${{'))).toEqual([]);
  });
});

it("names the package's version in the chart, and wherever the docs build or push the image", () => {
  const read = (file: string) => readFileSync(join(projectRoot, file), 'utf8');
  const tags = ['docs/deployment.md', 'deploy/Dockerfile', 'deploy/examples/job.yaml'].flatMap(
    (file) => read(file).match(/(?<=economizer(-agent)?:)\d+\.\d+\.\d+/g) ?? ['none'],
  );
  const { appVersion } = parseYaml(read('deploy/helm/economizer/Chart.yaml'));
  expect(new Set([...tags, appVersion])).toEqual(new Set([JSON.parse(read('package.json')).version]));
});
