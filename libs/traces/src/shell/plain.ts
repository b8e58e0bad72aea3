export type Joint = ';' | '&&' | '||' | '|';

export interface PlainCommand {
  joint: Joint;
  words: string[];
}

/** A joint, a redirection of errors, or a word: bare, or wholly in quotes with nothing to expand. */
const token =
  / *(?:(&&|\|\||\|(?!&)|;)|2>(?:&1|\/dev\/null)(?![^ ;|])|(?:([\w@%+=:,./*…-]+)|'([^']*)'|"([^"$`\\]*)")(?![^ ;|&]))/y;
const keyword = /^(?:if|then|else|elif|fi|for|while|until|do|done|case|esac|select|in|function|time|coproc)$|=/;

/**
 * Most lines are only words and joints. Splitting them here takes a fifth of the parser's time, and gives the same
 * commands. Undefined for any other line.
 */
export function plainCommands(line: string): PlainCommand[] | undefined {
  let command: PlainCommand = { joint: ';', words: [] };
  const commands = [command];
  for (token.lastIndex = 0; token.lastIndex < line.length;) {
    const match = token.exec(line);
    if (!match) return undefined;
    const word = match[2] ?? match[3] ?? match[4];
    if (command.words.length === 0 && (word === undefined || keyword.test(word))) return undefined;
    if (word !== undefined) command.words.push(word);
    else if (match[1] !== undefined) commands.push((command = { joint: match[1] as Joint, words: [] }));
  }
  return command.words.length > 0 ? commands : undefined;
}
