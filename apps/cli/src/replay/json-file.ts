import { savedJson, whyUnreadable } from '@economizer/traces/history/files';
import { z } from 'zod';

/** Reads a file that a person wrote. Where `check` refuses it, the error names the fault and shows `shape`. */
export function readJsonFile<Content>(file: string, shape: string, check: (value: unknown) => Content): Content {
  try {
    return check(savedJson(file));
  } catch (error) {
    const isContent = error instanceof z.ZodError || error instanceof SyntaxError;
    if (!isContent) throw new Error(`${file} ${whyUnreadable(error)}.`, { cause: error });
    const fault = error instanceof z.ZodError ? z.prettifyError({ issues: error.issues.slice(0, 1) }) : error.message;
    throw new Error(`${file} cannot be used: ${fault}\nWrite it as JSON: ${shape}.`, { cause: error });
  }
}
