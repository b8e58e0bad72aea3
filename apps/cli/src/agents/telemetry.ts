import type { Exporter, RollOut } from '@economizer/adapter/agents/agent';
import { rollOutUrl } from '@economizer/adapter/connection';
import { whoAmI } from '@economizer/contracts/api/ingest';
import type { ApiError } from '@economizer/network/api-client';
import { clientOf } from '../server/client';

export interface TelemetryOptions {
  /** False with --no-telemetry. */
  telemetry?: boolean;
  telemetryToken?: string;
  sendToolText?: boolean;
  sendTaskText?: boolean;
}

/** What an agent's telemetry holds that no setting takes out, and the flag that accepts it. */
const texts = {
  tool: { flag: '--send-tool-text', option: 'sendToolText', what: 'every command and its output' },
  task: {
    flag: '--send-task-text',
    option: 'sendTaskText',
    what: 'the task on its command line, and its system prompt',
  },
} as const;

const createToken = '`economizer token create --role telemetry --days 365`';

export const asksForTelemetry = ({ telemetryToken, sendToolText, sendTaskText }: TelemetryOptions): boolean =>
  Boolean(telemetryToken ?? sendToolText ?? sendTaskText);

/** Where a roll-out has the agent send its telemetry, if anywhere, and a sentence that says so. */
export async function chooseTelemetry(
  title: string,
  { telemetry }: RollOut,
  folder: string,
  options: TelemetryOptions,
): Promise<{ exporter?: Exporter; advice?: string }> {
  const off = (why: string): { advice: string } => {
    if (asksForTelemetry(options)) throw new Error(why);
    return { advice: why };
  };
  if (!telemetry) return off(`Economizer reads no telemetry of ${title}'s.`);
  if (options.telemetry === false) return off('Telemetry is left as it is, because of --no-telemetry.');
  const [url, token] = [rollOutUrl(process.env), options.telemetryToken?.trim()];
  const text = telemetry.text && texts[telemetry.text];
  if (text && !(options[text.option] && token))
    return off(
      `${title}'s telemetry holds ${text.what}. To send that to Economizer, which keeps only usage and sizes, add ${text.flag} and --telemetry-token, from ${createToken}.`,
    );
  if (url === undefined) return off('Telemetry needs the address of a server. Set ECONOMIZER_URL.');
  if (telemetry.isSet?.(folder))
    return off(`The managed settings configure telemetry already. Have your collector forward logs to ${url}/v1/logs.`);
  if (token) await refuseWiderToken(url, token);
  const sent = `${title} will send its usage${text ? `, with ${text.what},` : ''} to ${url} from every repository`;
  return {
    exporter: { url, token },
    advice: token
      ? `${sent}, until the token expires.`
      : `${sent}, with each person's own login. For machines without Economizer add --telemetry-token, from ${createToken}.`,
  };
}

/** Every user can read managed settings. A roll-out may be built where the server is out of reach. */
async function refuseWiderToken(url: string, token: string): Promise<void> {
  const status = await clientOf(url, token)
    .call(whoAmI, {}, AbortSignal.timeout(3_000))
    .then(
      () => 200,
      (error: unknown) => (error as ApiError).status,
    );
  if (status === 401) throw new Error(`${url} does not know this token. Make one with ${createToken}.`);
  if (status === 200)
    throw new Error(`Every user could read this token, which does more than send telemetry. Use ${createToken}.`);
}
