import { limits } from '@economizer/contracts/limits';
import type { Listing } from '@economizer/contracts/trace';
import { contentOf, count, fields, type Fields, list, text, texts } from '../fields';
import { entryId, entryPattern } from '../listing';
import { charsPerToken } from './usage';

function listingOf(tool: string, shown: string): Listing {
  const entries = Array.from(shown.matchAll(entryPattern), ([, name = '', description = '']) => ({
    id: entryId(tool, name),
    tokens: count(description.length / charsPerToken),
  }));
  return { tool, entries: entries.slice(0, limits.entriesPerListing) };
}

/** The listing in an attachment's row, as the model was shown it. */
export function claudeListing(row: Fields): Listing | undefined {
  const { type, content, addedLines } = fields(row.attachment);
  if (type === 'skill_listing') return listingOf('Skill', text(content) ?? '');
  if (type !== 'agent_listing_delta') return undefined;
  // Where a plugin has rewritten the lines, only the text that was sent has them.
  const lines = row.textRewritten ? list(row.rendered).map((part) => contentOf(part.content)) : texts(addedLines);
  return listingOf('Agent', lines.join('\n'));
}

/** The id of the listed skill or agent type that a call starts. */
export function startedEntry(tool: string, { skill, subagent_type: type }: Fields): string | undefined {
  if (tool === 'Skill') return entryId(tool, (text(skill) ?? '').replace(/^\//, ''));
  return tool === 'Agent' ? entryId(tool, text(type) ?? 'general-purpose') : undefined;
}
