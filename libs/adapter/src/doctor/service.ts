import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasRole } from '@economizer/contracts/access';
import { matchesAny } from '@economizer/contracts/repository';
import { diagnose, diagnoseAnswer } from '@economizer/network/failure';
import { proxyFor } from '@economizer/network/proxy';
import { isFields } from '@economizer/traces/fields';
import { repositoryOf } from '@economizer/traces/identity/repository';
import type { Finding } from '../agents/agent';
import { isLocal } from '@economizer/network/loopback';
import { within } from '@economizer/network/deadline';
import type { Connection } from '../connection';
import { isDisabled } from '../disabled';
import { namesIn, writeWhole } from '../files';
import { socketFolder } from '../host/address';
import { type Env, numberIn, numberVariables } from '../options';
import { namedOff, Switches } from '../policy/switches';
import { problemOf, request } from '../service/http';
import { isMe, Service } from '../service/service';
import { Outbox } from '../spool/outbox';
import { Spool } from '../spool/spool';
import { ok, problem, warning } from './finding';

const timeoutMs = 5_000;

function checkSettings({ env, options }: Service): Finding[] {
  const findings = numberVariables
    .filter((name) => env[name]?.trim() && numberIn(env, name) === undefined)
    .map((name) => warning(`${name} is no number, so its default applies.`, 'Set it to a plain number, or unset it.'));
  if (isDisabled(env)) findings.push(warning('ECONOMIZER_DISABLE is set: agents run untouched.', 'Unset it.'));
  const off = new Switches(options.home).offIn(env);
  if (off.length > 0) findings.push(ok(`Turned off here: ${off.join(', ')}.`));
  for (const name of namedOff(env).filter((each) => !off.includes(each)))
    findings.push(warning(`ECONOMIZER_OFF names ${name}, which is no lever.`, '`economizer policy` lists the levers.'));
  try {
    socketFolder(env);
    writeWhole(join(options.home, 'probe'), 'x');
    rmSync(join(options.home, 'probe'));
  } catch (error) {
    findings.push(
      problem((error as Error).message, 'Free some space, or set ECONOMIZER_HOME and TMPDIR to writable folders.'),
    );
  }
  return findings;
}

/** A server whose disk is full or whose database is away still serves lookups, and so would pass for well. */
async function checkStores(connection: Connection): Promise<Finding[]> {
  const asking = request(connection, { path: '/readyz', timeoutMs }).catch(() => undefined);
  const json = (await within(timeoutMs, asking))?.json;
  const unreachable = isFields(json) && Array.isArray(json.unreachable) ? json.unreachable : [];
  return unreachable.map((name) =>
    warning(
      `The server cannot use ${String(name)}.`,
      'Tell its administrator. Traces that it cannot store wait in the spool.',
    ),
  );
}

async function checkServer({ connection }: Service, repo: string): Promise<Finding[]> {
  const { url, token, source } = connection;
  const asking = request(connection, { path: '/v1/me', timeoutMs }).catch(
    (error: unknown) => error as NodeJS.ErrnoException,
  );
  const answer = (await within(timeoutMs, asking)) ?? new Error('no answer in time');
  if (answer instanceof Error) return [{ level: 'problem', ...diagnose(url, answer) }];
  const ofProxy = problemOf(answer) === undefined && diagnoseAnswer(url, answer.status);
  if (ofProxy) return [{ level: 'problem', ...ofProxy }];
  if (answer.status === 401 || answer.status === 403) {
    const detail =
      (token ?? source)
        ? `${url} refuses the token: ${problemOf(answer) ?? answer.status}`
        : `There is no token for ${url}.`;
    return [problem(detail, 'Run `economizer login`, or set ECONOMIZER_TOKEN to one from `economizer token`.')];
  }
  if (!isMe(answer.json))
    return [
      problem(`What answers at ${url} is no Economizer server (status ${answer.status}).`, 'Correct ECONOMIZER_URL.'),
    ];

  const { grant, capture, version } = answer.json;
  const findings: Finding[] = [ok(`${url} runs version ${version}, and knows you as ${grant.actor}.`)];
  const proxy = proxyFor(url);
  if (proxy) findings.push(ok(`It is reached through the proxy ${proxy.host}.`));
  findings.push(...(await checkStores(connection)));
  const newToken = 'Ask an administrator for another token.';
  if (!hasRole(grant, 'adapter')) findings.push(problem('The token may not fetch policies or send traces.', newToken));
  else if (!matchesAny(grant.repos, repo)) findings.push(warning(`The token does not cover ${repo}.`, newToken));
  if (!isLocal(url) && !matchesAny(capture, repo)) {
    findings.push(
      warning(
        `Installed hooks leave ${repo} alone.`,
        "If they should trace it, have it added to the organisation's capture patterns.",
      ),
    );
  }
  if (!isLocal(url) && /^http:/i.test(url))
    findings.push(warning('The token and traces travel unencrypted.', 'Use an https address.'));
  return findings;
}

async function checkSpool(service: Service, isReachable: boolean): Promise<Finding[]> {
  const outbox = new Outbox(service);
  const before = (await outbox.spool.list()).length;
  const { spooled, cause } = await outbox.flush(isReachable ? timeoutMs : 0).finally(() => outbox.close());
  const { dropped, refusal } = await outbox.spool.takeLosses();
  const { spoolFolder } = service;
  const findings: Finding[] = [
    spooled > 0
      ? problem(
          `Trace batches stuck in ${spoolFolder}: ${spooled}${isReachable ? ` (${cause ?? ''})` : ''}.`,
          'They are sent once the server takes them; `doctor` tries at once.',
        )
      : ok(before > 0 ? `The spool is empty now. Batches sent: ${before}.` : 'The spool is empty.'),
  ];
  if (dropped > 0)
    findings.push(warning(`Batches that a full spool dropped: ${dropped}.`, 'Raise ECONOMIZER_SPOOL_MB.'));
  if (refusal)
    findings.push(
      warning(
        `The server refused a batch: ${refusal}`,
        "Check the token's repositories, and that both sides have one version.",
      ),
    );
  for (const name of namesIn(dirname(spoolFolder)).filter((each) => each !== basename(spoolFolder))) {
    const other = new Spool(join(dirname(spoolFolder), name), Infinity);
    if ((await other.list()).length === 0) continue;
    findings.push(
      warning(
        `${other.folder} holds batches for another server.`,
        "Run `doctor` with that server's ECONOMIZER_URL, or remove the folder.",
      ),
    );
  }
  return findings;
}

/** Also sends what waits in the spool. */
export async function checkService(env: Env, cwd: string): Promise<Finding[]> {
  const service = new Service(env);
  const server = await checkServer(service, await service.keyOf(repositoryOf(cwd)));
  return [...server, ...checkSettings(service), ...(await checkSpool(service, server[0]?.level === 'ok'))];
}
