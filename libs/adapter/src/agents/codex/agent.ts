import { briefingOf } from '../../policy/notes';
import type { Agent, Launch, LaunchRequest, Probe } from '../agent';
import { flagsOf, readCommandLine } from './command-line';
import { hookIsTrusted } from './hooks';
import { Settings } from './settings';
import { allSwitchedOff, switchOf } from './switches';

/** JSON's strings are TOML's too, but for these characters. */
const tomlString = (text: string): string => JSON.stringify(text.replace(/[\p{Cs}\x7f]/gu, '\uFFFD'));

const asFlags = (pairs: string[]): string[] => pairs.flatMap((pair) => ['-c', pair]);

/** Listing the features is the quickest command that checks its settings. */
const probeOf = (flags: string[]): Probe => ({ args: [...flags, 'features', 'list'], homeVariable: 'CODEX_HOME' });

/** Our settings go before the subcommand, where they hold for all of them and the user's own come later and win. */
function launch({ args, env, invocation, plan, scratch, ...line }: LaunchRequest): Launch {
  const { cwd = line.cwd, mode, resumes } = invocation;
  const flags = flagsOf(args);
  const settings = new Settings({ env, cwd }, flags);
  const { maskedTools } = plan;
  const pairs = [...new Set(maskedTools.flatMap((tool) => switchOf(tool)?.off ?? []))];

  // This setting would replace the user's own, and on a resume the conversation has its skills already.
  const canBrief = !resumes && settings.get('developer_instructions') === undefined;
  const briefing =
    canBrief && !(scratch && hookIsTrusted('UserPromptSubmit', { env, cwd }, flags, settings)) && briefingOf(plan);
  if (briefing) pairs.push(`developer_instructions=${tomlString(briefing)}`);

  // Hooks get the environment of the process that holds the conversation, and a shared server outlives this run.
  const alone = mode === 'interactive' && !flags.has('--no-daemon') ? ['--no-daemon'] : [];
  return {
    args: [...alone, ...asFlags(pairs), ...args],
    applied: { maskedTools, isBriefed: Boolean(briefing) },
    notice: flags.has('--ephemeral')
      ? 'With --ephemeral Codex keeps no transcript, so this run is not traced or guarded.'
      : undefined,
  };
}

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  program: 'codex',
  profileVariable: 'CODEX_HOME',
  testedVersion: '0.177.4',
  probes: {
    start: probeOf(['--no-daemon', ...asFlags(['developer_instructions=""', 'model_reasoning_effort="low"'])]),
    masks: probeOf(asFlags(allSwitchedOff)),
  },
  read: readCommandLine,
  launch,
  stopSignal: 'SIGINT',
  translator: async (host) => new (await import('./translator')).CodexTranslator(host),
  installer: async () => (await import('./installer')).installer,
};
