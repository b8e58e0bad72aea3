import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { leverNamed, leversChoosing } from '@economizer/levers/registry';
import { attempt, writeWhole } from '../../files';
import { socketIn } from '../../host/address';
import type { Agent, Launch, LaunchRequest } from '../agent';
import type { Flags } from '../flags';
import { flagsOf, isSandboxed, readCommandLine } from './command-line';
import { broughtHooks, hookName, addTemporaryExtension, ownCopy, passedHost, sweepExtensions } from './hooks';
import { configFolder, setsTelemetry, settingsTexts } from './settings';

/** What one lever adds to the launch. */
type Addition = Partial<Launch>;

/** A denied tool loses its definition. `--policy` replaces the places where the user's own rules are, so it names them too. */
function masks({ plan: { maskedTools }, env, cwd }: LaunchRequest, flags: Flags, scratch: string): Addition {
  if (maskedTools.length === 0) return {};
  const file = join(scratch, 'masks.toml');
  const paths = flags.has('--policy') ? [file] : [file, join(configFolder(env), 'policies')];
  // Which of those paths count depends on the folder's trust. Naming one that does not could grant a permission.
  const hasOwnPaths = !flags.has('--policy') && settingsTexts(env, cwd).some((text) => text.includes('"policyPaths"'));
  if (hasOwnPaths)
    return {
      notice: 'No tool is masked, since that would replace the setting policyPaths. Pass those paths with --policy.',
    };
  if (paths.some((path) => path.includes(',')))
    return { notice: `No tool is masked: --policy cannot take a path with a comma (${paths.join(' ')}).` };
  writeWhole(file, `[[rule]]\ntoolName = ${JSON.stringify(maskedTools)}\ndecision = "deny"\npriority = 999\n`);
  return { args: paths.map((path) => `--policy=${path}`), applied: { maskedTools } };
}

function hooks({ env, invocation }: LaunchRequest, flags: Flags, scratch: string): Addition {
  // A project's hooks are not counted on: they run only where the folder is trusted.
  if (settingsTexts(env).some((text) => text.includes(`"${hookName}"`) && text.includes(passedHost))) return {};
  const chosen = flags.values('--extensions');
  const extension = chosen.includes('none')
    ? undefined
    : attempt(() => addTemporaryExtension(env, scratch, invocation.mode));
  if (!extension)
    return { notice: 'Skills and redirects need hooks, and this run can load none. Run `economizer install gemini`.' };
  return { args: chosen.length > 0 ? [`--extensions=${extension}`] : [], env: { [broughtHooks]: ownCopy() } };
}

/** What Gemini CLI prints only with telemetry on: as it starts, and when a signal ends it. */
const telemetryRemarks =
  /^(The 'metricReader' option is deprecated|\[STARTUP\] Cannot measure phase|A shutdown LoggerProvider|shutdown may only be called once).*\n/gm;

/** Only its telemetry tells of MCP tools, and of the requests that stay out of the transcript. */
async function telemetry({ env, cwd, invocation }: LaunchRequest, flags: Flags): Promise<Addition> {
  if (invocation.mode !== 'headless' || flags.has('--debug') || setsTelemetry(env, cwd)) return {};
  const variables = await (await import('./telemetry')).receiveTelemetry().catch(() => undefined);
  return { env: variables, remarks: { on: 'stderr', pattern: telemetryRemarks } };
}

/** For the levers that have a part in each request. */
function plugin({ env, plan }: LaunchRequest): Addition {
  const levers = Object.keys(plan.values).filter((lever) => leverNamed(lever)?.agents.gemini?.start !== undefined);
  if (levers.length === 0) return {};
  const query = [
    ...levers.map((lever) => `lever=${lever}`),
    ...leversChoosing('effort', levers).map((lever) => `effort=${lever}`),
  ].join('&');
  const option = `--import=${pathToFileURL(require.resolve('#dist/gemini.mjs')).href}?${query}`;
  return { env: { NODE_OPTIONS: [env.NODE_OPTIONS, option].filter(Boolean).join(' ') } };
}

/** Our flags go first and in their `=` form, so that they neither swallow the user's words nor land after a `--`. */
async function launch(request: LaunchRequest): Promise<Launch> {
  const { args, invocation, scratch } = request;
  const flags = flagsOf(args);
  sweepExtensions(request.env);
  const additions: Addition[] = [{ env: { [passedHost]: `gemini ${socketIn(scratch)}` } }];
  if (invocation.conversation && !invocation.resumes && !flags.has('--session-id'))
    additions.push({ args: [`--session-id=${invocation.conversation}`] });
  if (isSandboxed(request, flags))
    additions.push({ notice: 'No policy reaches into the sandbox, so this run is only traced.' });
  else if (scratch)
    additions.push(
      masks(request, flags, scratch),
      hooks(request, flags, scratch),
      await telemetry(request, flags),
      plugin(request),
    );
  return {
    args: [...additions.flatMap((each) => each.args ?? []), ...args],
    env: Object.fromEntries(additions.flatMap((each) => Object.entries(each.env ?? {}))),
    applied: additions.find((each) => each.applied)?.applied ?? {},
    remarks: additions.find((each) => each.remarks)?.remarks,
    notice: additions.flatMap((each) => each.notice ?? []).join(' ') || undefined,
  };
}

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  profileVariable: 'GEMINI_CLI_HOME',
  testedVersion: '0.72.0',
  probes: { start: { args: ['--help'], lists: ['--session-id', '--policy', '--extensions'] } },
  read: readCommandLine,
  launch,
  translator: async (host) => new (await import('./translator')).GeminiTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
