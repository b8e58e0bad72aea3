import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'nats';
import { ApiClient } from '@economizer/network/api-client';
import { scrapeSpend } from '@economizer/contracts/api/budgets';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { projectRoot } from '../harness/cli';
import { type Cluster, serviceNames, startCluster } from '../../scripts/cluster/services';
import { Daemon, freePort } from '../../scripts/cluster/daemon';
import { programPath } from '../../scripts/packages/programs';
import { describeWith } from '../harness/needs';
import { scratchFolder } from '../harness/scratch';
import { clusterPrograms, startServers } from '../../scripts/cluster/servers';
import { type Kubernetes, startKubernetes } from './kubernetes';
import { learnFromOneTask } from './one-task';
import { chart, releaseIn, valuesFile } from './release';
import { clean } from './tool';

const trial = `--values=${chart}/values-trial.yaml`;

describeWith(['helm', 'etcd', 'kube-apiserver', ...clusterPrograms], 'the Helm chart, on a real API server', () => {
  let kubernetes: Kubernetes;
  beforeAll(async () => (kubernetes = await startKubernetes()));
  afterAll(() => kubernetes.stop());

  it('installs, upgrades and rolls back a trial without a warning, and keeps its generated secrets', async () => {
    const { helm, objects, containers } = await releaseIn(kubernetes, 'trial');
    expect(await helm('install', chart, trial)).toMatchObject(clean);
    const installed = await containers('deployments');
    const { nats, mongodb, redis } = await containers('statefulsets');
    const password = mongodb.env.MONGO_INITDB_ROOT_PASSWORD;
    expect(Object.keys(installed).sort()).toEqual(serviceNames.toSorted());
    expect(installed.api.env).toMatchObject({
      ECONOMIZER_ADMIN_TOKEN: expect.stringMatching(/^\w{40}$/),
      ECONOMIZER_NATS_URL: `nats://economizer:${password}@economizer-nats:4222`,
      ECONOMIZER_MONGODB_URL: `mongodb://economizer:${password}@economizer-mongodb:27017/economizer?authSource=admin`,
      ECONOMIZER_REDIS_URL: `redis://:${password}@economizer-redis:6379`,
    });
    expect([nats.args.at(-1), redis.args.at(-1)]).toEqual([`--pass=${password}`, password]);
    expect(mongodb.env.GLIBC_TUNABLES).toBe('glibc.pthread.rseq=1');
    expect(installed.recorder.env).not.toHaveProperty('ECONOMIZER_ADMIN_TOKEN');
    expect(Object.keys(await objects('networking.k8s.io/v1', 'networkpolicies'))).toEqual(['api', 'services', 'trial']);

    const changes = { image: { tag: 'next' }, services: { api: { maxReplicas: 3 } }, ingress: { host: 'e.example' } };
    expect(await helm('upgrade', chart, trial, valuesFile(changes))).toMatchObject(clean);
    expect((await containers('deployments')).api).toEqual({ ...installed.api, image: 'economizer:next' });
    expect(Object.keys(await objects('autoscaling/v2', 'horizontalpodautoscalers'))).toEqual(['api']);
    const { api: ingress } = await objects('networking.k8s.io/v1', 'ingresses');
    expect(ingress.spec.tls).toEqual([{ hosts: ['e.example'], secretName: 'economizer-tls' }]);

    expect(await helm('rollback', '1')).toMatchObject(clean);
    expect(await containers('deployments')).toEqual(installed);
    expect(await objects('networking.k8s.io/v1', 'ingresses')).toEqual({});
  });

  it("takes a company's own pod settings, and keeps the labels that select its pods", async () => {
    const { helm, objects } = await releaseIn(kubernetes, 'company');
    const digest = `sha256:${'a'.repeat(64)}`;
    const term = { matchExpressions: [{ key: 'pool', operator: 'Exists' }] };
    const affinity = {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } },
    };
    const extraVolumes = [{ name: 'nats', secret: { secretName: 'nats' } }];
    const extraVolumeMounts = [{ name: 'nats', mountPath: '/nats' }];
    const podLabels = { team: 'platform', 'economizer/tier': 'other' };
    const values = {
      existingSecret: 'ours',
      image: { tag: 'next', digest },
      servers: { redisUrl: 'rediss+cluster://redis.example' },
      serviceAccount: { create: true, annotations: { role: 'services' } },
      defaults: { affinity, extraVolumes, extraVolumeMounts, podLabels },
      services: { api: { priorityClassName: 'high' } },
    };
    expect(await helm('install', chart, valuesFile(values))).toMatchObject(clean);
    expect((await objects('apps/v1', 'deployments')).api.spec.template).toMatchObject({
      metadata: { labels: { team: 'platform', 'economizer/tier': 'service' } },
      spec: {
        affinity,
        volumes: extraVolumes,
        priorityClassName: 'high',
        serviceAccountName: 'economizer',
        containers: [{ image: `economizer:next@${digest}`, volumeMounts: extraVolumeMounts }],
      },
    });
    expect((await objects('v1', 'serviceaccounts')).economizer.metadata.annotations.role).toBe('services');
  });

  it("lets the trial's NATS use its whole volume, however much of it is free at a start", async () => {
    const { helm, objects, containers } = await releaseIn(kubernetes, 'backlog');
    expect(await helm('install', chart, trial)).toMatchObject(clean);
    const [folder, port] = [scratchFolder(), await freePort()];
    writeFileSync(join(folder, 'server.conf'), (await objects('v1', 'configmaps')).nats.data['server.conf']);
    const { args, env } = (await containers('statefulsets')).nats;
    const local = args.map((arg: string) => arg.replace(/=\/(config|data)/, `=${folder}`));
    const command = [programPath('nats'), ...local, '--addr=127.0.0.1', `--port=${port}`];
    const server = new Daemon({ name: 'NATS', command, started: /Server is ready/ });
    await server.start();
    try {
      const nats = await connect({ servers: `127.0.0.1:${port}`, user: 'economizer', pass: env.PASSWORD });
      const { streams } = await nats.jetstreamManager();
      const reserve = (bytes: number) => streams.add({ name: `of-${bytes}`, max_bytes: bytes });
      await expect(reserve(2 ** 31 + 1)).rejects.toThrow('insufficient storage');
      await reserve(2 ** 31);
      await nats.close();
    } finally {
      await server.stop();
    }
  });

  it('replaces the pods when any secret among its values changes', async () => {
    const checksumWith = async (values: object) => {
      const { stdout } = await kubernetes.helm('template', chart, trial, valuesFile(values));
      return /checksum\/secrets: "(\w+)"/.exec(stdout)![1];
    };
    const changes = [
      {},
      { adminToken: 'another-admin-token-of-some-length' },
      { servers: { redisUrl: 'redis://:another@redis.example' } },
      { model: { key: 'another' } },
      { oidc: { clientSecret: 'another' } },
    ];
    expect(new Set(await Promise.all(changes.map(checksumWith))).size).toBe(changes.length);
  });

  it('would show a warning about a pod outside the restricted profile', async () => {
    const lax = scratchFolder();
    cpSync(join(projectRoot, chart), lax, { recursive: true });
    const pod = join(lax, 'templates/_pod.tpl');
    writeFileSync(pod, readFileSync(pod, 'utf8').replace('allowPrivilegeEscalation: false', ''));
    const { helm } = await releaseIn(kubernetes, 'lax');
    expect((await helm('install', lax, trial)).stderr).toContain('would violate PodSecurity');
  });

  it('renders commands and variables with which the services learn from a trace', async () => {
    const servers = await startServers(scratchFolder());
    let cluster: Cluster | undefined;
    try {
      const { helm, containers } = await releaseIn(kubernetes, 'managed');
      const { ECONOMIZER_NATS_URL: natsUrl, ...secret } = servers.env;
      await kubernetes.create('/api/v1/namespaces/managed/secrets', {
        metadata: { name: 'ours' },
        stringData: {
          ...secret,
          ECONOMIZER_ADMIN_TOKEN: 'the-admin-token-of-our-secret',
          ECONOMIZER_OIDC_CLIENT_SECRET: 's',
        },
      });
      const read = async (path: string) => JSON.parse((await kubernetes.call(path)).answer);
      const pods = {
        kind: 'kubernetes',
        issuer: (await read('/.well-known/openid-configuration')).issuer,
        jwks: await read('/openid/v1/jwks'),
        serviceAccount: 'managed/agent',
        repos: ['example.com/shop/*'],
      };
      const people = { issuer: 'https://127.0.0.1:1', clientId: 'e', groups: [{ group: 'a', roles: ['admin'] }] };
      const values = {
        existingSecret: 'ours',
        servers: { natsUrl },
        ingress: { host: 'e.example' },
        oidc: { jobs: [pods], ...people, roles: ['adapter', 'viewer'] },
        model: { name: 'local', url: `${natsUrl.replace('nats:', 'http:')}/v1`, dailyUsd: 0 },
        env: { ECONOMIZER_RETENTION_DAYS: 1_000_000, ECONOMIZER_NOTE: '$(ECONOMIZER_HOST): "x"', ZERO: 0 },
      };
      expect(await helm('install', chart, valuesFile(values))).toMatchObject(clean);
      const rendered = await containers('deployments');
      expect(rendered.api.env).toMatchObject({
        ...servers.env,
        ECONOMIZER_HOST: '0.0.0.0',
        ECONOMIZER_PORT: String(rendered.api.ports[0].containerPort),
        ECONOMIZER_MODEL_DAILY_USD: '0',
        ECONOMIZER_RETENTION_DAYS: '1000000',
        ECONOMIZER_NOTE: values.env.ECONOMIZER_NOTE,
        ZERO: '0',
        ECONOMIZER_OIDC_CLIENT_SECRET: 's',
        ECONOMIZER_OIDC_ROLES: 'adapter,viewer',
      });
      expect(Object.keys(rendered.recorder.env).join()).not.toContain('OIDC');
      cluster = await startCluster({ env: {}, launch: (service) => ({ ...rendered[service], cwd: projectRoot }) });
      for (const { service, url } of cluster.replicas) {
        for (const probe of ['startupProbe', 'livenessProbe', 'readinessProbe']) {
          expect((await fetch(`${url}${rendered[service][probe].httpGet.path}`)).status).toBe(200);
        }
      }
      await learnFromOneTask(cluster.url, 'the-admin-token-of-our-secret');

      const { url: api } = cluster;
      const asPod = async (name: string) => {
        const accounts = '/api/v1/namespaces/managed/serviceaccounts';
        await kubernetes.create(accounts, { metadata: { name } });
        const { answer } = await kubernetes.create(`${accounts}/${name}/token`, {
          spec: { audiences: ['https://e.example'] },
        });
        return new ApiClient(api, JSON.parse(answer).status.token).call(whoAmI, {});
      };
      expect((await asPod('agent')).grant).toMatchObject({ roles: ['adapter'], repos: pods.repos, trusted: false });
      await expect(asPod('other')).rejects.toMatchObject({ status: 401 });

      const texts = cluster.replicas.map(async ({ url }) => (await fetch(`${url}/metrics`)).text());
      const exported = (await Promise.all(texts)).join('');
      const alerted = readFileSync(join(projectRoot, chart, 'files/alerts.yaml'), 'utf8').match(/economizer_\w+/g)!;
      // This one is exported from the first model call on, and no model is called here.
      const spend = 'economizer_model_spend_usd_total';
      expect(alerted.filter((metric) => metric !== spend && !exported.includes(metric))).toEqual([]);
      expect(readFileSync(join(projectRoot, 'dist/loop-judge.js'), 'utf8').includes(`"${spend}"`)).toBe(true);
    } finally {
      await cluster?.stop();
      await servers.stop();
    }
  });

  it('scales on lag where KEDA is present, and hands Prometheus its rules and monitors', async () => {
    await Promise.all([
      kubernetes.define('keda.sh', 'v1alpha1', 'ScaledObject'),
      kubernetes.define('monitoring.coreos.com', 'v1', 'PodMonitor'),
      kubernetes.define('monitoring.coreos.com', 'v1', 'PrometheusRule'),
    ]);
    const { helm, objects } = await releaseIn(kubernetes, 'operated');
    const values = {
      existingSecret: 'ours',
      autoscaling: { prometheusUrl: 'http://prometheus.monitoring:9090' },
      networkPolicy: { egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }] },
      monitoring: { labels: { release: 'prometheus' }, viewerTokenSecret: 'viewer' },
    };
    expect(await helm('install', chart, valuesFile({ existingSecret: 'ours' }))).toMatchObject(clean);
    const onCpu = await objects('autoscaling/v2', 'horizontalpodautoscalers');
    const monitors = () => objects('monitoring.coreos.com/v1', 'podmonitors');
    expect(Object.keys(await monitors())).toEqual(['monitoring']);
    expect(await helm('upgrade', chart, valuesFile(values))).toMatchObject(clean);
    const scaled = await objects('keda.sh/v1alpha1', 'scaledobjects');
    // What KEDA's webhook asks of an object whose workload has an autoscaler already.
    expect(scaled.recorder).toMatchObject({
      metadata: { annotations: { 'scaledobject.keda.sh/transfer-hpa-ownership': 'true' } },
      spec: { advanced: { horizontalPodAutoscalerConfig: { name: onCpu.recorder.metadata.name } } },
    });
    expect([...Object.keys(scaled), 'api'].sort()).toEqual(serviceNames.toSorted());
    expect(scaled.recorder.spec.triggers[0].metadata.query).toBe('max(economizer_queue_backlog{namespace="operated"})');
    expect(Object.keys(await objects('autoscaling/v2', 'horizontalpodautoscalers'))).toEqual(['api']);
    const { monitoring: rules } = await objects('monitoring.coreos.com/v1', 'prometheusrules');
    expect([rules.metadata.labels.release, rules.spec.groups[0].name]).toEqual(['prometheus', 'economizer']);
    const { spend } = await monitors();
    expect(spend.metadata.labels.release).toBe('prometheus');
    expect(spend.spec).toEqual({
      selector: (await objects('apps/v1', 'deployments')).api.spec.selector,
      podMetricsEndpoints: [
        { port: 'http', path: scrapeSpend.path, authorization: { credentials: { name: 'viewer', key: 'token' } } },
      ],
    });
    const { services } = await objects('networking.k8s.io/v1', 'networkpolicies');
    expect(services.spec.egress).toContainEqual(values.networkPolicy.egress[0]);
  });

  it.each([
    [{}, 'Set servers.natsUrl or existingSecret'],
    [{ existingSecret: 'ours', services: { api: { replica: 3 } } }, 'replica'],
    [{ existingSecret: 'ours', servers: { mongodbUrl: 'db:27017' } }, 'mongodbUrl'],
    [{ existingSecret: 'ours', env: { ECONOMIZER_PORT: 80 } }, 'ECONOMIZER_PORT'],
    [{ existingSecret: 'ours', oidc: { issuer: 'https://id.example' } }, 'oidc.issuer needs'],
    [{ trial: { enabled: true }, model: { name: 'a-model' } }, 'Set model.key'],
    [{ trial: { enabled: true, nats: { storage: '2.5Gi' } } }, 'NATS reads only whole sizes'],
  ])('refuses the values %j', async (values, message) => {
    const refusal = await kubernetes.helm('template', chart, valuesFile(values));
    expect(refusal).toMatchObject({ ok: false, stderr: expect.stringContaining(message) });
  });

  it('admits the example Job under the restricted profile', async () => {
    await kubernetes.namespace('agents');
    const job = readFileSync(join(projectRoot, 'deploy/examples/job.yaml'), 'utf8');
    const { warning } = await kubernetes.call('/apis/batch/v1/namespaces/agents/jobs?fieldValidation=Strict', job);
    expect(warning).toBeUndefined();
  });
});
