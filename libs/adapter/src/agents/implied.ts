// What a task asks for without naming a tool.

export const mentionsSubagents = (task: string): boolean => /\bsub-?agents?\b/i.test(task);

/** For an MCP tool called `SERVER_TOOL`. Either half may have underscores of its own. */
export function namesServerOf(tool: string, isNamed: (word: string) => boolean): boolean {
  return [...tool.matchAll(/_/g)].some(({ index }) => isNamed(tool.slice(0, index)));
}
