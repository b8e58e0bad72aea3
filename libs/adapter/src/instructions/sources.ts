// Where each agent finds its instructions. A place that only some settings make it read is listed too.
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Fields, fields } from '@economizer/traces/fields';
import type { CommandLine } from '../agents/agent';
import * as claudeLine from '../agents/claude-code/command-line';
import * as claudeSettings from '../agents/claude-code/settings';
import * as claudeFolders from '../agents/claude-code/transcripts';
import * as codexLine from '../agents/codex/command-line';
import * as codexSettings from '../agents/codex/settings';
import { copilotHome } from '../agents/copilot/folders';
import * as geminiSettings from '../agents/gemini/settings';
import * as openCodeSettings from '../agents/opencode/own-extensions';
import * as piLine from '../agents/pi/command-line';

/** A path is of a file, or of a folder of Markdown files. A relative one is tried in each of the project's folders. */
export interface Sources {
  instructions: string[];
  /** Folders that hold `skills`, `commands` or `agents`. These count only once the instructions name them. */
  definitions: string[];
  /** Folders of plugins, which have such definitions at any depth. */
  plugins?: string[];
  /** Instructions that stand in the settings themselves. */
  texts?: string[];
}

type Place = CommandLine & { home: string; root: string };

const textsIn = (...values: unknown[]): string[] =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');
const under = (folders: string[], ...names: string[]): string[] =>
  folders.flatMap((folder) => names.map((name) => join(folder, name)));
const settingsOf = (texts: string[]): Fields[] => texts.map((text) => fields(parse(text.replace(/^\uFEFF/, ''))));

function claudeCode(place: Place): Sources {
  const { env, cwd, root, args } = place;
  const layers = claudeSettings.settingsLayers(place, claudeLine.flagsOf(args));
  const user = claudeFolders.configFolder(env);
  const folders = ['.claude', user, join(claudeSettings.managedFolder, '.claude')];
  const styles = textsIn(...layers.map(({ outputStyle }) => outputStyle));
  return {
    instructions: [
      ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', join(claudeSettings.managedFolder, 'CLAUDE.md')],
      ...under(folders, 'CLAUDE.md', 'rules', ...(styles.length > 0 ? ['output-styles'] : [])),
      ...under(
        [cwd, root].flatMap((folder) => claudeFolders.projectFolders(env, folder)),
        'memory/MEMORY.md',
      ),
    ],
    definitions: folders,
    plugins: [join(user, 'plugins', 'cache')],
    texts: textsIn(...layers.map(({ claudeMd }) => claudeMd)),
  };
}

function codex(place: Place): Sources {
  const settings = new codexSettings.Settings(place, codexLine.flagsOf(place.args));
  const user = codexSettings.codexHome(place.env);
  return {
    instructions: [
      ...under(['.', user], 'AGENTS.md', 'AGENTS.override.md'),
      ...textsIn(settings.get('project_doc_fallback_filenames')),
      ...textsIn(settings.get('model_instructions_file')).flatMap((file) => [file, ...under(['.codex', user], file)]),
    ],
    definitions: ['.codex', '.agents', user, join(place.home, '.agents'), codexSettings.managedFolder],
    plugins: [join(user, 'plugins', 'cache')],
    texts: textsIn(settings.get('developer_instructions')),
  };
}

function copilot({ env, home }: Place): Sources {
  const user = copilotHome(env);
  return {
    instructions: [
      ...['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.claude/CLAUDE.md', '.claude/rules'],
      ...under(['.github', user], 'copilot-instructions.md', 'instructions'),
      ...textsIn(env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS?.split(',')).flatMap((folder) =>
        under([folder.trim()], '.', '.github/instructions'),
      ),
    ],
    definitions: ['.github', user, ...under(['.', home], '.claude', '.agents')],
    plugins: [join(user, 'installed-plugins')],
  };
}

function gemini({ env, cwd, home }: Place): Sources {
  const contexts = settingsOf(geminiSettings.settingsTexts(env, cwd)).map(({ context }) => fields(context));
  const user = geminiSettings.configFolder(env);
  const included = textsIn(...contexts.map(({ includeDirectories }) => includeDirectories));
  const names = ['GEMINI.md', ...textsIn(...contexts.map(({ fileName }) => fileName))];
  return {
    instructions: [
      ...under(['.', user, join(user, 'extensions', '*'), ...included], ...names),
      ...(env.GEMINI_SYSTEM_MD ? [env.GEMINI_SYSTEM_MD, '.gemini/system.md'] : []),
    ],
    definitions: ['.gemini', '.agents', user, join(home, '.agents')],
    plugins: [join(user, 'extensions')],
  };
}

function opencode(place: Place): Sources {
  const { env, home } = place;
  const settings = settingsOf(openCodeSettings.settingsTexts(place));
  const folders = ['.opencode', openCodeSettings.userFolder(env), ...textsIn(env.OPENCODE_CONFIG_DIR)];
  return {
    instructions: [
      ...['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md', join(home, '.claude', 'CLAUDE.md'), ...under(folders, 'AGENTS.md')],
      ...textsIn(...settings.map(({ instructions }) => instructions)),
    ],
    definitions: [...folders, ...under(['.', home], '.claude', '.agents')],
    texts: settings.map(({ agent }) => JSON.stringify(agent ?? '')),
  };
}

function pi({ env, home }: Place): Sources {
  const user = piLine.configFolder(env);
  return {
    instructions: [
      ...under(['.', user], 'AGENTS.md', 'CLAUDE.md'),
      ...under(['.pi', user], 'SYSTEM.md', 'APPEND_SYSTEM.md'),
    ],
    definitions: ['.pi', '.agents', user, join(home, '.agents')],
  };
}

const finders = new Map(Object.entries({ 'claude-code': claudeCode, codex, copilot, gemini, opencode, pi }));

/** Any other harness is taken to read `AGENTS.md`. */
export function sourcesOf(agent: string, place: Place): Sources {
  return finders.get(agent)?.(place) ?? { instructions: ['AGENTS.md'], definitions: [] };
}
