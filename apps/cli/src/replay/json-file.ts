import { readFileSync } from 'node:fs';
import { whyUnreadable } from '@economizer/traces/history/files';
import { z } from 'zod';

/** Reads a file that a person wrote. Where `check` refuses it, the error names the fault and shows `shape`. */
export function readJsonFile<Content>(file: string, shape: string, check: (value: unknown) => Content): Content {
  try {
    const bytes = readFileSync(file);
    // Windows PowerShell saves UTF-16. The decoder drops either byte order mark.
    return check(JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)));
  } catch (error) {
    const isContent = error instanceof z.ZodError || error instanceof SyntaxError;
    if (!isContent) throw new Error(`${file} ${whyUnreadable(error)}.`, { cause: error });
    const fault = error instanceof z.ZodError ? z.prettifyError({ issues: error.issues.slice(0, 1) }) : error.message;
    throw new Error(`${file} cannot be used: ${fault}\nWrite it as JSON: ${shape}.`, { cause: error });
  }
}
