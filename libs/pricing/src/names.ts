import { matchesPattern } from '@economizer/contracts/repository';

/** Bedrock's `us.anthropic.`, in which the region may be absent. */
const bedrockPrefix = /^(?:([a-z-]{2,7})\.)?(?:anthropic|openai)\./;

/** Gateways that put their own name, or the maker's, before Claude's with a hyphen. */
const gatewayPrefix = /^(?:databricks|anthropic)--?(?=claude-)/;

/** What the spellings of one model differ in: a snapshot's date, Bedrock's version, Claude Code's `[1m]`. */
function plain(name: string): string {
  const undated = name.replace(/\[\w+\]$/, '').replace(/(?:[-@]20\d\d-?\d\d-?\d\d|@latest|@default)(?=$|[-:])/, '');
  if (!undated.startsWith('claude-')) return undated;
  return undated
    .replace(/-v\d(?::\d)?$|-latest$/, '')
    .replace(/(\d)\.(\d)/, '$1-$2')
    .replace(/^claude-([4-9](?:-\d)?)-([a-z]+)/, 'claude-$2-$1');
}

/** Without the route that harnesses and gateways put first, as in `vertex_ai/gemini-3-pro`. */
export function lastPart(model: string): string {
  return model.replace(/^[\w.:@~/-]*\//, '');
}

/** The one name of a model in reports, however a provider spells it. A variant such as `:free` stays in the name. */
export function modelName(model: string): string {
  const lower = model.toLowerCase();
  return plain(lastPart(lower).replace(bedrockPrefix, '').replace(gatewayPrefix, '')) || lower;
}

/** The region in a Bedrock name, which may be `global`. It is empty for a name with none, and undefined for other names. */
export function bedrockRegion(name: string): string | undefined {
  const found = bedrockPrefix.exec(name);
  return found ? (found[1] ?? '') : undefined;
}

/** A pattern with a route, or with Bedrock's prefix, matches that spelling alone. */
export function matchesModel(pattern: string, model: string, provider?: string): boolean {
  const [wanted, spelt] = [pattern.toLowerCase(), model.toLowerCase()];
  const name = modelName(spelt);
  if (wanted.includes('/') && provider && matchesPattern(wanted, `${provider}/${name}`)) return true;
  return matchesPattern(wanted, spelt) || matchesPattern(plain(wanted), name);
}
