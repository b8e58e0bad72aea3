import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { Refusal } from '@economizer/minify/patch/refusal';
import { isViewLevel } from '@economizer/minify/source-views/excerpt';
import { SourceViews } from '@economizer/minify/source-views/source-views';
import { type Fields, list, text } from '@economizer/traces/fields';
import type { LiveContext, LiveLever } from '../binding';
import type { ViewAnswer } from './messages';

/** Mapping an edit parses the file several times, and the agent waits for it. */
const largestFile = 500_000;

/** The files that the model has seen as views. */
interface Viewed {
  level: string;
  paths: string[];
}

/** Answers `ViewMessages`. Only a file that the agent's own read returned is ever opened. */
export class LiveViews implements LiveLever {
  private views?: SourceViews;

  constructor(private readonly context: LiveContext<string>) {}

  async answer(event: string, payload: Fields): Promise<ViewAnswer> {
    const viewed = this.context.memory() as Viewed | undefined;
    const served = this.context.value();
    // Once the lever is off no new view is made, but edits of earlier ones are still mapped.
    const level = served ?? viewed?.level;
    const named = text(payload.path) ?? '';
    if (!isViewLevel(level) || !existsSync(named)) return { isAnswered: true };
    const views = (this.views ??= new SourceViews(level, viewed?.paths));
    const path = realpathSync(named);
    if (event === 'write') return { isAnswered: true, refusal: views.objectionToRewrite(path) };
    if (event === 'edit') return { isAnswered: true, ...(await edited(views, path, payload)) };

    const [request, content] = [text(payload.request) ?? '', text(payload.content) ?? ''];
    const read = { request, firstLine: Number(payload.firstLine), content };
    const view = await views.view(path, served === undefined ? undefined : sourceOf(path), read);
    const { paths = [] } = (this.context.memory() ?? {}) as Partial<Viewed>;
    if (view !== undefined) this.context.remember({ level, paths: [...new Set([...paths, path])] });
    return { view };
  }
}

async function edited(views: SourceViews, path: string, payload: Fields): Promise<ViewAnswer> {
  const source = views.hasShown(path) ? sourceOf(path) : undefined;
  if (source === undefined) return {};
  const edits = list(payload.edits).map(({ search, replace, everywhere }) => ({
    search: text(search) ?? '',
    replace: text(replace) ?? '',
    everywhere: everywhere === true,
  }));
  try {
    return { edit: await views.edit({ path, text: source }, edits) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The message's own words are on its first and last lines. Between them it quotes the file.
    const plain = (words: string): string =>
      words.replaceAll('SEARCH', 'the old text').replaceAll('REPLACE', 'the new text');
    return { refusal: error.message.replace(/^.*|.*$/g, plain).replace(/^the/, 'The') };
  }
}

function sourceOf(path: string): string | undefined {
  const stats = statSync(path);
  const bytes = stats.isFile() && stats.size <= largestFile ? readFileSync(path) : undefined;
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}
