import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../harness/scratch';
import type { Kubernetes } from './kubernetes';

export const chart = 'deploy/helm/economizer';

export function valuesFile(values: object): string {
  const file = join(scratchFolder(), 'values.json');
  writeFileSync(file, JSON.stringify(values));
  return `--values=${file}`;
}

/** The release "economizer" in a new namespace, read back from the API server. */
export async function releaseIn(kubernetes: Kubernetes, namespace: string) {
  await kubernetes.namespace(namespace);

  /** The objects of a kind, by their names without the release's. */
  async function objects(api: string, plural: string): Promise<Record<string, any>> {
    const items = await kubernetes.list(`/${api === 'v1' ? 'api' : 'apis'}/${api}/namespaces/${namespace}/${plural}`);
    return Object.fromEntries(items.map((item) => [item.metadata.name.replace('economizer-', ''), item]));
  }

  /** Each workload's container, with variables and arguments filled in as a kubelet would. */
  async function containers(plural: 'deployments' | 'statefulsets') {
    const secrets = await objects('v1', 'secrets');
    const entries = Object.entries(await objects('apps/v1', plural)).map(([name, workload]) => {
      const [container] = workload.spec.template.spec.containers;
      const env: Record<string, string> = {};
      const expand = (text: string) => text.replace(/\$\$|\$\((\w+)\)/g, (all, key) => (key ? (env[key] ?? all) : '$'));
      for (const { name: variable, value, valueFrom } of container.env) {
        const from = valueFrom?.secretKeyRef;
        const secret = from && secrets[from.name.replace('economizer-', '')]?.data[from.key];
        if (!from) env[variable] = expand(value);
        else if (secret) env[variable] = Buffer.from(secret, 'base64').toString();
        else if (!from.optional) throw new Error(`${name} would not start: ${from.name} has no ${from.key}.`);
      }
      return [name, { ...container, env, args: container.args?.map(expand) }];
    });
    return Object.fromEntries(entries) as Record<string, any>;
  }

  const helm = (verb: string, ...args: string[]) => kubernetes.helm(verb, 'economizer', ...args, '-n', namespace);
  return { helm, objects, containers };
}
