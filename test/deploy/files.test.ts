import { Config } from '@economizer/platform/service/config';
import { serviceNames } from '../../scripts/cluster/services';
import { describeWith } from '../harness/needs';
import { clean, tool } from './tool';

describeWith(['promtool'], 'the alert rules', () => {
  it('fire on each fault, and stay quiet otherwise', async () => {
    expect(await tool('promtool', ['test', 'rules', 'test/deploy/alerts.yaml'])).toMatchObject(clean);
  });
});

describeWith(['compose'], 'the Compose file', () => {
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

  it('has no default password', async () => {
    const refusal = await config({ ECONOMIZER_ADMIN_TOKEN: 'token' });
    expect(refusal).toMatchObject({ ok: false, stderr: expect.stringContaining('Set it in deploy/.env') });
  });
});

describeWith(['actionlint'], 'the example workflow', () => {
  it('passes actionlint', async () => {
    expect(await tool('actionlint', ['deploy/examples/github-workflow.yaml'])).toMatchObject({ ...clean, stdout: '' });
  });
});
