import { RE2JS } from 're2js';

const maxCompiled = 2048;

/** Matching takes time in proportion to this, times the text's length. Counted repeats are what makes it large. */
const maxInstructions = 500;

const compiled = new Map<string, RE2JS>();

function compile(expression: string): RE2JS {
  let program = compiled.get(expression);
  if (!program) {
    if (compiled.size >= maxCompiled) compiled.clear();
    compiled.set(expression, (program = RE2JS.compile(expression)));
  }
  return program;
}

/** Runs in linear time, whoever wrote the expression. */
export function finds(expression: string, text: string): boolean {
  return compile(expression).test(text);
}

export function isRunnable(expression: string): boolean {
  try {
    return compile(expression).programSize() <= maxInstructions;
  } catch {
    return false;
  }
}

export function literal(text: string): string {
  return RE2JS.quote(text);
}
