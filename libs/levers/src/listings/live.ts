import { insistent } from '@economizer/tools/needs';
import { entryId, entryPattern } from '@economizer/traces/listing';
import type { LiveContext, LiveLever } from '../binding';
import type { Shorten } from './claude-code';
import { entriesIn } from './value';

/** Takes the descriptions out of a listing, before the model first sees it. */
export class LiveListings implements LiveLever {
  constructor(private readonly context: LiveContext<string>) {}

  async answer(_: string, payload: object): Promise<{ text: string }> {
    const { tool, text, prompt } = payload as Shorten;
    const unused = entriesIn(this.context.value());
    const isNamed = await this.context.namedBy(prompt);
    const shorten = (entry: string, name: string, description = ''): string =>
      unused.has(entryId(tool, name)) && !isNamed(name) && !insistent.test(description) ? `- ${name}` : entry;
    return { text: text.replace(entryPattern, shorten) };
  }
}
