// Reads the instructions that an agent will load, to learn which tools they need. None of the text leaves this module.
import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { type Capability, insistent, neededBy, wordKey, wordsIn } from '@economizer/tools/needs';
import { readFlags } from '../agents/flags';
import type { ConversationStart } from '../conversation/prepare';
import { attempt, foldersUpFrom, homeOf, readText } from '../files';
import type { Env } from '../options';
import { filesAt, foldersHolding } from './find';
import { sourcesOf } from './sources';

/** No agent loads a larger file. */
const maxFileBytes = 4 * 2 ** 20;
/** The flags, of any agent, that name more instructions, more projects or more plugins. */
const flagTable = {
  one: `--system-prompt|--append-system-prompt|--system-prompt-file|--append-system-prompt-file|--skill|--instructions
    --plugin-dir`,
  many: '--include-directories|--add-dir',
};
const definitionFolders = ['skills', 'skill', 'commands', 'agents', 'agent'];
const importPattern = /(?<![\w`])@((?:\\ |[^\s`"'()<>,;]){0,300}[\p{L}\p{N}])/gu;
const linkPattern = /(?<![\p{L}\p{N}_./~-])([\p{L}\p{N}_./~-]+\.md)\b/giu;

/** Only of a plain file: an import may name a pipe, which would never end. */
function textOf(file: string): string | undefined {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= maxFileBytes ? readText(file) : undefined;
}

/** Instructions, with all that they import and the Markdown files that they point to. */
class Instructions {
  readonly texts: string[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly expand: (path: string) => string,
  ) {}

  /** The links of a file that is itself only linked are not followed: they would lead through a whole manual. */
  add(text: string, folder: string, followsLinks = true): void {
    this.texts.push(text);
    const filesIn = (pattern: RegExp): string[] =>
      Array.from(text.matchAll(pattern), ([, path = '']) => this.expand(path.replaceAll('\\ ', ' '))).flatMap(
        (path) => [resolve(folder, path), resolve(this.root, path)],
      );
    for (const file of filesIn(importPattern)) this.addFile(file, followsLinks);
    for (const file of followsLinks ? filesIn(linkPattern) : []) this.addFile(file, false);
  }

  addFile(file: string, followsLinks = true): void {
    if (this.seen.has(`true ${file}`) || this.seen.has(`${followsLinks} ${file}`)) return;
    this.seen.add(`${followsLinks} ${file}`);
    const text = textOf(file);
    if (text !== undefined) this.add(text, dirname(file), followsLinks);
  }
}

interface Definition {
  file: string;
  needs: Capability;
  names: string[];
  isInsistent: boolean;
}

/** The skill, command or subagent that a file defines, if any. */
function definitionIn(file: string): Definition[] {
  const isSkill = /\/SKILL\.md$/i.test(file);
  const kind = isSkill ? 'skill' : /^.*\/(skill|command|agent)s?\//.exec(file)?.[1];
  if (!isSkill && kind !== 'command' && kind !== 'agent') return [];
  const head = textOf(file)?.split(/\n---/, 1)[0] ?? '';
  const declared = /^name\s*[:=]\s*["']?([^\n"']+)/m.exec(head)?.slice(1) ?? [];
  const own = isSkill ? basename(dirname(file)) : basename(file).replace(/\..*/, '');
  const needs = kind === 'agent' ? 'subagents' : 'skills';
  return [{ file, needs, names: [own, ...declared].map(wordKey), isInsistent: insistent.test(head) }];
}

/** Adds the definitions that the instructions name, and those that these name in turn. Gives what they need. */
function addNamed(instructions: Instructions, definitions: Definition[], from = 0): Capability[] {
  const words = wordsIn(instructions.texts.slice(from).join('\n'));
  const isNamed = ({ names, isInsistent }: Definition): boolean => isInsistent || names.some((name) => words.has(name));
  const [named, rest] = [definitions.filter(isNamed), definitions.filter((each) => !isNamed(each))];
  if (named.length === 0) return [];
  const read = instructions.texts.length;
  for (const { file } of named) instructions.addFile(file);
  return [...named.map(({ needs }) => needs), ...addNamed(instructions, rest, read)];
}

/** The text of the task and of all instructions, and what the definitions that they name need. */
async function read(start: ConversationStart, env: Env, root: string): Promise<{ text: string; known: Capability[] }> {
  const { agent, cwd, args = [], task = '' } = start;
  const home = homeOf(env);
  const expand = (path: string): string => path.replace(/^~(?=\/)/, () => home);
  const flags = readFlags(args, flagTable);
  const given = (flag: string): string[] =>
    flags
      .values(flag)
      .flatMap((paths) => paths.split(','))
      .map((path) => resolve(cwd, expand(path)));
  const sources = sourcesOf(agent, { args, env, cwd, home, root });

  // Agents load the instructions of a folder below their own once they work there.
  const relative = [...sources.instructions.map(expand), ...sources.definitions].filter((path) => !isAbsolute(path));
  const names = new Set(relative.flatMap((path) => /^(\.\w+(?=\/|$)|[^/*]+$)/.exec(path)?.[0] ?? []));
  const below = await foldersHolding(names, root, env);
  const folders = [...new Set([...foldersUpFrom(cwd), ...given('--add-dir'), ...below])];

  const instructions = new Instructions(root, expand);
  for (const text of [task, ...args, ...(sources.texts ?? [])]) instructions.add(text, cwd);
  const files = [...sources.instructions.map(expand), ...given('--instructions')];
  for (const file of await filesAt(files, folders)) instructions.addFile(file);

  const places = sources.definitions.flatMap((folder) => definitionFolders.map((name) => join(folder, name)));
  const defining = await filesAt([...places, ...(sources.plugins ?? []), ...given('--plugin-dir')], folders);
  const known = addNamed(instructions, defining.filter((file) => /\.(md|toml)$/i.test(file)).flatMap(definitionIn));
  return { text: instructions.texts.join('\n'), known };
}

/** The start's `keeps`, and also what the task and the instructions name or need. If they cannot be read, all stays. */
export async function keepingNeeded(
  start: ConversationStart,
  env: Env,
  root: string,
): Promise<ConversationStart['keeps']> {
  const needed = await read(start, env, root).then(
    ({ text, known }) => neededBy(start.agent, text, known),
    () => () => true,
  );
  return (tool) => start.keeps(tool) || needed(tool);
}

/** Tells whether the task or the instructions name a skill or agent type, with or without its plugin's name before it. */
export async function namedInInstructions(
  start: ConversationStart,
  env: Env,
  root: string,
): Promise<(name: string) => boolean> {
  const words = wordsIn((await read(start, env, root)).text);
  return (name) => [...wordsIn(name.replace(/.*:/, ''))].every((word) => words.has(word));
}
