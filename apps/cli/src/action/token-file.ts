// Anthropic's action starts the agent, and so its launcher, without the variables with which a job asks GitHub for
// tokens. So a process outside the agent keeps one for Economizer in a file.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { findConnection } from '@economizer/adapter/connection';
import { writeWhole } from '@economizer/adapter/files';
import { mintToken } from '@economizer/adapter/service/http';
import { within } from '@economizer/network/deadline';
import { exportVariable, jobFolder } from './runner';

const timeoutMs = 15_000;
const pollMs = 500;
/** GitHub refuses a job that has ended. A shorter outage is waited out. */
const giveUpMs = 15 * 60_000;
/**
 * All that the renewing process gets. It outlives the step and the agent can read its environment, so it must not hold
 * the secrets of this step alone, such as a registry's token. GitHub gives its own two variables to every step.
 */
const renewerVariables = [
  /^ACTIONS_ID_TOKEN_REQUEST_(URL|TOKEN)$/,
  /^ECONOMIZER_(URL|HOME)$/,
  // By the second, the runner finds the processes to end with the job.
  /^RUNNER_(TEMP|TRACKING_ID)$/,
  /^(https?|all|no)_proxy$/i,
  /^(NODE_(OPTIONS|EXTRA_CA_CERTS|USE_SYSTEM_CA)|SSL_CERT_(FILE|DIR)|LD_LIBRARY_PATH)$/,
];

/** Gives the time for which the new token is valid, in milliseconds. */
async function renew(): Promise<number> {
  const { source } = findConnection({ ...process.env, ECONOMIZER_TOKEN_FILE: undefined });
  if (!source || 'file' in source)
    throw new Error('GitHub gives this job no token. Add `permissions: { id-token: write }`; a fork gets none.');
  const token = await within(timeoutMs, mintToken(source, timeoutMs));
  if (!token) throw new Error('GitHub Actions gave no token in time.');
  if (existsSync(jobFolder())) writeWhole(jobFolder('token'), token);
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const { iat, exp } = JSON.parse(claims) as { iat: number; exp: number };
  return (exp - iat) * 1_000;
}

/** Does nothing where the job has a token already: its own, or that of an earlier step. */
export async function signIn(): Promise<void> {
  const { token, source } = findConnection();
  if (token ?? (source && 'file' in source)) return;
  const lifeMs = await renew();
  exportVariable('ECONOMIZER_TOKEN_FILE', jobFolder('token'));
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => renewerVariables.some((pattern) => pattern.test(name))),
  );
  spawn(process.execPath, [__filename, 'renew', String(lifeMs)], {
    cwd: '/',
    env,
    detached: true,
    stdio: 'ignore',
  }).unref();
}

/** Renews at a third of a token's life, so that one failure does no harm. It ends with the job. */
export async function keepRenewing(lifeMs: number): Promise<void> {
  let [renewedAt, triedAt] = [Date.now(), Date.now()];
  while (existsSync(jobFolder()) && Date.now() - renewedAt < giveUpMs) {
    if (Date.now() - triedAt >= lifeMs / 3) {
      triedAt = Date.now();
      if (await renew().catch(() => undefined)) renewedAt = triedAt;
    }
    await sleep(pollMs);
  }
}
