import type { LanguageName } from '../api';

/** All that differs between languages. The patterns match node types of the tree-sitter grammar, unless they say otherwise. */
export interface Language {
  name: LanguageName;
  extensions: readonly string[];
  /** Nodes that are one token: the text inside them is data. */
  literals: RegExp;
  /** Nodes whose children may be set on one line or on several. Python has its own rule: anything in brackets. */
  joinable?: RegExp;
  /** Matches the text of a token after which a line break ends the statement, wherever it stands. */
  endsStatement?: RegExp;
  /** Keywords that the grammar takes for names where they are out of place. */
  reserved: RegExp;
  /** Matches the text of a comment that changes behaviour or checking. */
  directive: RegExp;
  /** Matches the start of a file that declares its encoding, and captures that. */
  encoding?: RegExp;
  /** Comments that are code as a whole run of lines: by the text of the first, or by the code that follows the last. */
  directiveRun?: { opening: RegExp; before: RegExp };
  /** Matches the text of a documentation comment. Without it, documentation is a run of comments right above a definition. */
  documentation?: RegExp;
  /** Matches the text of a comment that the compiler rejects unless a declaration follows it. */
  needsSubject?: RegExp;
  /**
   * Valid syntax that the grammar lacks. If a file does not parse, the parser is given it again with each match
   * overwritten by the character beside the pattern. Tokens always take their text from the file itself.
   */
  workarounds: readonly (readonly [pattern: RegExp, fill: string])[];
  /** Nodes that are set apart by blank lines. */
  definitions: RegExp;
  /** The conventions for a file that shows none of its own. */
  usual: { indent: string; beforeComment: string; blankLinesAtTop: number; width: number };
}
