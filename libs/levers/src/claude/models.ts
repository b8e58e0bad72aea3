/** Claude Code's names for the newest model of each size, the smallest first. */
export const claudeAliases = ['haiku', 'sonnet', 'opus', 'fable'];

/** A model's place among those. It is -1 for one that is not Claude, as behind some gateways. */
export const claudeRank = (model: string): number => claudeAliases.findIndex((alias) => model.includes(alias));

export const claudeAlias = (size: string): string => (size === 'small' ? 'haiku' : 'sonnet');
