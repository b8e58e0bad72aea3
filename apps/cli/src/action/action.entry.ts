// The second step of the GitHub Action, `action.yml`. A job may use it several times.
import { findConnection } from '@economizer/adapter/connection';
import { whoAmI } from '@economizer/contracts/api/ingest';
import { fetchThroughProxies } from '@economizer/network/fetch';
import { isLocal } from '@economizer/network/loopback';
import { connect } from '../server/connect';
import { reportPullRequests } from './pull-requests';
import { annotate, exportVariable, input, jobFolder } from './runner';
import { addLauncher, reportVerdict, verdicts } from './tasks';
import { keepRenewing, signIn } from './token-file';

const checkMs = 10_000;

function readInputs(): { url: string; outcome: string; hours?: number } {
  const url = (input('url') || (process.env.ECONOMIZER_URL ?? '')).trim().replace(/\/+$/, '');
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url))
    throw new Error("The input url must be the server's address, such as https://economizer.example.com.");
  if (!/^https:/i.test(url) && !isLocal(url))
    throw new Error(`The job's token would travel unencrypted to ${url}. Use its https address.`);
  const outcome = input('outcome').toLowerCase();
  if (outcome && !verdicts.has(outcome))
    throw new Error(`The input outcome must be one of: ${[...verdicts.keys()].join(', ')}.`);
  const hours = input('pull-request-hours');
  if (hours && !/^[1-9]\d{0,3}$/.test(hours))
    throw new Error('The input pull-request-hours must be a whole number from 1 to 9999.');
  return { url, outcome, hours: hours ? Number(hours) : undefined };
}

/** A fault of the server's, or of the sign-in, must not fail a job whose work is the agent's. */
const warn = (consequence: string) => (error: unknown) =>
  annotate('warning', `${consequence}: ${(error as Error).message}`);

async function step(): Promise<void> {
  const { url, outcome, hours } = readInputs();
  // A token is for one server, and so must never follow a later step to another.
  if (process.env.ECONOMIZER_TOKEN_FILE === jobFolder('token') && url !== findConnection().url)
    throw new Error(`This job has signed in to ${findConnection().url}, and can use no second server.`);
  exportVariable('ECONOMIZER_URL', url);
  if (!process.env.ECONOMIZER_HOME?.trim()) exportVariable('ECONOMIZER_HOME', jobFolder('home'));
  if (input('agent')) addLauncher(input('agent'));
  await signIn()
    .then(() => connect().call(whoAmI, {}, AbortSignal.timeout(checkMs)))
    .catch(warn('Not signed in, so agents may run with no policy and no trace'));
  if (outcome) await reportVerdict(verdicts.get(outcome)).catch(warn('The outcome was not reported'));
  if (hours) await reportPullRequests(hours);
}

fetchThroughProxies();
const [, , role, lifeMs] = process.argv;
(role === 'renew' ? keepRenewing(Number(lifeMs)) : step()).catch((error: unknown) => {
  annotate('error', (error as Error).message);
  process.exitCode = 1;
});
