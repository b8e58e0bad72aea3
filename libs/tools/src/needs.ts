// Which tools a text names or needs. In doubt a tool is needed: that costs tokens, where a missing one costs the task.
import { isBuiltIn, toolKey } from './agents/known';

export type Capability = 'skills' | 'subagents' | 'web' | 'to-dos' | 'plans' | 'questions' | 'images';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** The tools that give each capability, by name, and the words that ask for it without naming them. */
const capabilities: Record<Capability, { tools: RegExp; words: RegExp }> = {
  skills: {
    tools: /skill/i,
    words: anyOf(
      /\bskills?\b|\bslash[ -]commands?\b/,
      /スキル|技能|스킬/,
      /\b(run|use|invoke|call|with)\s+[`*"']*\/[a-z][\w:-]*(?![\w:/-])/,
    ),
  },
  subagents: {
    tools: /agent|^task$|^SendMessage$/i,
    words: anyOf(
      /\bsub[ -]?agent|@agent-|\b(task|agent)[`*]* tool|\bdelegat(e|ing)\b|\bagents? in parallel\b/,
      /サブエージェント|子代理|子智能体|서브 ?에이전트|\b(sous-|unter)agent|субагент/,
      /\b(another|separate|second|fresh|independent|parallel|background|dedicated|review\w*|explore|plan)\s+agents?\b/,
      /(\w-\w+|\w[`*"']+)\s+agents?\b|\bagents?\s+[`*"']+\w/,
      /\b(spawn|launch|start|dispatch|invoke|use|ask|run|call|have|let|get|hand|consult|by)\s+(\S+\s+){0,4}agents?\b(?!\.md)/,
    ),
  },
  web: {
    tools: /^(google_)?web/i,
    words: anyOf(
      /\b(the web|the internet|online|web[ -](search|fetch|page)\w*)\b/,
      /\b(fetch|read|consult|check|open|browse|look up)\b[^\n]{0,80}(https?:\/\/(?!localhost|127\.)|\burls?\b)/,
    ),
  },
  'to-dos': { tools: /todo|^sql$/i, words: /\b(to-?do|task) lists?\b|\btodos\b/i },
  plans: { tools: /plan_?(mode|enter|exit)/i, words: /\bplan(ning)? mode\b/i },
  questions: {
    tools: /ask_?user|^question$|request_user_input/i,
    words: /\bask (me|the user)\b|\bclarifying question/i,
  },
  images: { tools: /view_image/i, words: /\b(screenshot|mock-?up)s?\b|\.(png|jpe?g)\b/i },
};

/** Tools' names that most instructions also use as ordinary words, as in the heading "Workflow". */
const ordinaryWord = /^(agent|task|workflow|monitor|question|sleep|sql)$/;
/** A word that is set as code, called a tool, called like a function, or follows "use". */
const toolLike =
  /`(\w+)`|\b(\w+)(?:[*"']*\s+tools?\b|\()|\b(?:use|call|invoke|via|tools?:?)\s+(?:the\s+)?[*"']*(\w+)/gi;

/** With such a description, a skill or subagent is an instruction by itself. */
export const insistent = /\b(proactively|must (be )?use|always (be )?use)/i;

/** Equal for `Create-Issue`, `create_issue` and `create__issue`. */
const partsOf = (name: string): string[] => name.toLowerCase().match(/[^\s_.:-]+/g) ?? [];
export const wordKey = (name: string): string => partsOf(name).join('_');

export function wordsIn(text: string): Set<string> {
  // Chinese, Japanese and Korean put no space around a name in Latin letters.
  const words = [/[\p{L}\p{N}_-]+/gu, /[\w-]+/g].flatMap((word) => text.match(word) ?? []);
  return new Set([...new Set(words)].map(wordKey));
}

/**
 * The words that stand for an MCP tool: its server's name, or its own without the server's. Agents join the two with a
 * character that either may hold too, so each place is tried.
 */
function aliasesOf(tool: string): string[] {
  const parts = partsOf(tool.replace(/^mcp_+/, ''));
  const servers = parts.slice(1).map((_, at) => parts.slice(0, at + 1).join('_'));
  const own = parts.slice(2).map((_, at) => parts.slice(at + 1).join('_'));
  // Claude Code puts a plugin's or a connector's name before the server's.
  const hosted = /^mcp__(?:plugin|claude_ai)_(.+?)__/.exec(tool)?.[1];
  return [
    ...(hosted ? [wordKey(hosted), ...partsOf(hosted)] : servers),
    ...servers.map((server) => `mcp_${server}`),
    ...own,
  ];
}

/** Tells whether the text names a tool or its MCP server, or asks for what it does. `known` are needed in any case. */
export function neededBy(agent: string, text: string, known: readonly Capability[] = []): (tool: string) => boolean {
  const words = wordsIn(text);
  const marked = new Set(Array.from(text.matchAll(toolLike), (match) => match.slice(1).join('').toLowerCase()));
  const asked = Object.entries(capabilities).filter(
    ([capability, each]) => known.includes(capability as Capability) || each.words.test(text),
  );
  const isNamed = (name: string): boolean => (ordinaryWord.test(name) ? marked : words).has(name);

  return (tool) =>
    [tool, toolKey(agent, tool)].map(wordKey).some(isNamed) ||
    asked.some(([, { tools }]) => tools.test(tool)) ||
    (!isBuiltIn(agent, tool) && (aliasesOf(tool).some(isNamed) || marked.has(partsOf(tool).at(-1) ?? '')));
}
