export type Operator = ';' | '&&' | '||' | '|';

export interface PlainCommand {
  operator: Operator;
  words: string[];
  /** Where its standard output goes, if to a file. */
  writes: string | undefined;
}

/** An operator, a redirection, or a word: bare, or wholly in quotes with nothing to expand. */
const token =
  /&&|\|\||\|(?!&)|;|>>?(?= )|2>(?:&1|\/dev\/null)(?![^ ;|])|(?:[\w@%+=:,./*…-]+|'[^']*'|"[^"$`\\]*(?:\\[^"$`\\\n][^"$`\\]*)*")(?![^ ;|&])/y;
const keyword = /^(?:if|then|else|elif|fi|for|while|until|do|done|case|esac|select|in|function|time|coproc)$|=/;

/**
 * Most lines are only words and operators. Splitting them here takes a fifth of the parser's time, and gives the same
 * commands. Undefined for any other line.
 */
export function plainCommands(line: string): PlainCommand[] | undefined {
  let command: PlainCommand = { operator: ';', words: [], writes: undefined };
  const commands = [command];
  let awaitsFile = false;
  for (let at = 0; at < line.length; at = token.lastIndex) {
    while (line[at] === ' ') at++;
    token.lastIndex = at;
    if (!token.test(line)) return undefined;
    const first = line[at];
    const isOperator = first === '&' || first === '|' || first === ';';
    if (isOperator || first === '>' || (first === '2' && line[at + 1] === '>')) {
      if (awaitsFile || command.words.length === 0) return undefined;
      awaitsFile = first === '>';
      if (isOperator)
        commands.push(
          (command = { operator: line.slice(at, token.lastIndex) as Operator, words: [], writes: undefined }),
        );
      continue;
    }
    const quotes = first === "'" || first === '"' ? 1 : 0;
    const word = line.slice(at + quotes, token.lastIndex - quotes);
    if (command.words.length === 0 && keyword.test(word)) return undefined;
    if (awaitsFile) command.writes ??= word;
    else command.words.push(word);
    awaitsFile = false;
  }
  return command.words.length > 0 && !awaitsFile ? commands : undefined;
}
