import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Daemon, freePort, startAll } from '../../scripts/cluster/daemon';
import { programPath } from '../../scripts/packages/programs';
import { scratchFolder } from '../harness/scratch';
import { until } from '../harness/until';
import { tool } from './tool';

export type Kubernetes = Awaited<ReturnType<typeof startKubernetes>>;

/** A real API server on loopback. It validates and admits objects; with no controllers or nodes, no pod runs. */
export async function startKubernetes() {
  const folder = scratchFolder();
  const [etcdUrl, peerUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  const server = `https://127.0.0.1:${port}`;
  const token = randomUUID();
  const [certificate, kubeconfig] = [join(folder, 'apiserver.crt'), join(folder, 'kubeconfig')];
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, 'signing.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},admin,1,system:masters\n`);
  const config = {
    clusters: [{ name: 'test', cluster: { server, 'certificate-authority': certificate } }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  writeFileSync(kubeconfig, JSON.stringify(config), { mode: 0o600 });

  const daemons = [
    new Daemon({
      name: 'etcd',
      command: [
        programPath('etcd'),
        ...[`--listen-client-urls=${etcdUrl}`, `--advertise-client-urls=${etcdUrl}`, `--listen-peer-urls=${peerUrl}`],
        ...['--heartbeat-interval=10', '--election-timeout=100', '--unsafe-no-fsync'],
      ],
      cwd: folder,
      started: /ready to serve client requests/,
    }),
    new Daemon({
      name: 'kube-apiserver',
      command: [
        programPath('kube-apiserver'),
        ...[`--etcd-servers=${etcdUrl}`, '--bind-address=127.0.0.1', `--secure-port=${port}`, '--cert-dir=.'],
        ...['--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none', '--token-auth-file=tokens.csv'],
        ...['--service-account-key-file=signing.key', '--service-account-signing-key-file=signing.key'],
        ...[`--service-account-issuer=${server}`, '--service-cluster-ip-range=10.96.0.0/24'],
        '--authorization-mode=RBAC',
      ],
      cwd: folder,
      started: /Serving securely/,
    }),
  ];
  await startAll(daemons);

  /** A body, in YAML or JSON, makes it a POST. Throws on any status but success. */
  async function call(path: string, body?: string) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/yaml' };
    const sent = request(`${server}${path}`, { method: body ? 'POST' : 'GET', headers, ca: readFileSync(certificate) });
    const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    const answer = await text(response);
    if (response.statusCode! >= 300) throw new Error(`${path}: ${answer}`);
    return { answer, warning: response.headers.warning };
  }
  await until('the API server is ready', () => call('/readyz'));

  const create = (path: string, object: object) => call(path, JSON.stringify(object));
  return {
    call,
    create,
    list: async (path: string): Promise<any[]> => JSON.parse((await call(path)).answer).items,
    helm: (...args: string[]) => tool('helm', args, { KUBECONFIG: kubeconfig }),
    /** One that warns of every pod template that the restricted profile would refuse. */
    async namespace(name: string) {
      const labels = { 'pod-security.kubernetes.io/warn': 'restricted' };
      await create('/api/v1/namespaces', { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
    },
    /** Stands for an operator's definition: it makes the kind known, and checks none of its fields. */
    async define(group: string, version: string, kind: string) {
      const plural = `${kind.toLowerCase()}s`;
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      const versions = [{ name: version, served: true, storage: true, schema }];
      await create('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural}.${group}` },
        spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
      });
      await until(`${kind} is served`, async () => (await call(`/apis/${group}/${version}`)).answer.includes(plural));
    },
    stop: () => Promise.all(daemons.map((daemon) => daemon.kill())),
  };
}
