import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { Refusal } from '@economizer/minify/patch/refusal';
import { isViewLevel } from '@economizer/minify/source-views/excerpt';
import { SourceViews } from '@economizer/minify/source-views/source-views';
import { type Fields, list, text } from '@economizer/traces/fields';
import type { Conversation } from '../conversation/conversation';
import { trialValue } from '../policy/pin';
import type { ViewAnswer } from './messages';

/** Mapping an edit parses the file several times, and the agent waits for it. */
const largestFile = 500_000;

const viewsOf = new WeakMap<Conversation, SourceViews>();

/** Answers one of `ViewMessages`. Only a file that the agent's own read returned is ever opened. */
export async function answerForViews(conversation: Conversation, event: string, payload: Fields): Promise<ViewAnswer> {
  const drawn = trialValue(conversation.plan, 'source-views');
  // Once the trial is switched off no new view is made, but edits of earlier ones are still mapped.
  const level = drawn ?? conversation.pin.viewed?.level;
  const named = text(payload.path) ?? '';
  if (!isViewLevel(level) || !existsSync(named)) return { isJudged: true };
  const views = viewsOf.get(conversation) ?? new SourceViews(level, conversation.pin.viewed?.paths);
  viewsOf.set(conversation, views);
  const path = realpathSync(named);
  if (event === 'ViewWrite') return { isJudged: true, refusal: views.objectionToRewrite(path) };
  if (event === 'ViewEdit') return { isJudged: true, ...(await edited(views, path, payload)) };

  const [request, content] = [text(payload.request) ?? '', text(payload.content) ?? ''];
  const reading = { request, firstLine: Number(payload.firstLine), content };
  const view = await views.view(path, drawn === undefined ? undefined : sourceOf(path), reading);
  if (view !== undefined) conversation.pin.showedView(level, path);
  return { view };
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
