/** A table whose cells are already words, so that the terminal, a page and the dashboard show the same. */
export interface TextTable {
  title: string;
  note?: string;
  header: string[];
  rows: string[][];
  /** Its last column holds sentences, in which backticks enclose code. */
  endsInProse?: boolean;
}
