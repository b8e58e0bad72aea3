// For a plugin that sees its agent's requests before they are sent. It is bundled into that plugin.
import { type Fields, fields, text, valueAt } from '@economizer/traces/fields';

/** Where the providers' APIs, and the AI SDK's options for them, keep the effort. */
const places = [
  'reasoning.effort',
  'reasoning_effort',
  'output_config.effort',
  'generationConfig.thinkingConfig.thinkingLevel',
  'request.generationConfig.thinkingConfig.thinkingLevel',
  'reasoningEffort',
  'effort',
  'thinkingConfig.thinkingLevel',
].map((place) => place.split('.'));

/** Changes the request in place. The first of the levers that lowers its effort decides, and is given. */
export async function lowerEffort(
  request: Fields,
  levers: readonly string[],
  ask: (event: string, message: object) => Promise<object>,
): Promise<string | undefined> {
  const place = places.find((path) => text(valueAt(request, path))) ?? [];
  const own = text(valueAt(request, place));
  for (const lever of levers) {
    const level = text(fields(await ask(`${lever}.request`, { own: own?.toLowerCase() })).level);
    if (!level) continue;
    // Google writes its levels in capitals.
    const spelled = own === own?.toUpperCase() ? level.toUpperCase() : level;
    Object.assign(fields(valueAt(request, place.slice(0, -1))), { [place.at(-1) ?? '']: spelled });
    return lever;
  }
  return undefined;
}
