import { join } from 'node:path';
import { fields, text } from '@economizer/traces/fields';
import { readJson } from '../../files';
import type { Env } from '../../options';
import type { CommandLine, Invocation } from '../agent';
import type { Flags } from '../flags';
import { userSettings } from '../user-settings';
import { hookIsTrusted } from './hooks';
import { codexHome, type Settings } from './settings';
import type { Thread } from './transcripts';

/** Whether Codex pays OpenAI by an API key. Undefined for another provider, and for a login in the system's keyring. */
function isMetered(env: Env, flags: Flags, settings: Settings): boolean | undefined {
  if (flags.has('--oss') || (settings.get('model_provider') ?? 'openai') !== 'openai') return undefined;
  if (env.CODEX_API_KEY && settings.get('forced_login_method') !== 'chatgpt') return true;
  const { tokens, OPENAI_API_KEY: key } = fields(readJson(join(codexHome(env), 'auth.json')));
  return tokens ? false : key ? true : undefined;
}

/** What decides which levers a conversation can take. */
export function contextOf(
  line: Omit<CommandLine, 'args'>,
  flags: Flags,
  settings: Settings,
  client: Thread['client'],
): Invocation['context'] {
  // Only the terminal interface's history shows a message that waits behind a held request.
  const showsMessages =
    client === 'none' || (client === 'terminal' && settings.get('history', 'persistence') !== 'none');
  return {
    canInstruct: true,
    hasPlugin: false,
    canHoldRequests: showsMessages && hookIsTrusted('PreModelRequest', line, flags, settings),
    isMetered: isMetered(line.env, flags, settings),
    model: flags.last('--model') ?? text(settings.get('model')),
    settings: userSettings(...settings.layers.toReversed(), flags.all),
  };
}
