import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { Refusal } from '@economizer/minify/patch/refusal';
import { isViewLevel } from '@economizer/minify/source-views/excerpt';
import { SourceViews } from '@economizer/minify/source-views/source-views';
import { type Fields, text } from '@economizer/traces/fields';
import type { Conversation } from '../../conversation/conversation';
import { trialValue } from '../../policy/pin';
import type { Answer } from './messages';

/** Mapping an edit parses the file several times, and the agent waits for it. */
const largestFile = 500_000;

const viewsOf = new WeakMap<Conversation, SourceViews>();

/**
 * Answers the plugin's `ViewRead`, sent once Claude Code's own Read has passed its permission check and run, and its
 * `ViewEdit` and `ViewWrite`, sent before those tools. Only a file that such a Read returned is ever opened.
 */
export async function answerForViews(conversation: Conversation, event: string, payload: Fields): Promise<Answer> {
  const level = trialValue(conversation.plan, 'source-views');
  if (isViewLevel(level) && !viewsOf.has(conversation)) viewsOf.set(conversation, new SourceViews(level));
  const views = viewsOf.get(conversation);
  const path = text(payload.file_path) ?? '';
  if (event === 'ViewWrite') return { refusal: views?.objectionToRewrite(path) };
  // Once the trial is switched off no new view is made, but edits of earlier ones are still mapped.
  const isAllowed = event === 'ViewRead' ? level !== undefined : views?.hasShown(path);
  const file = views && isAllowed && sourceFile(path);
  if (!file) return {};

  if (event === 'ViewRead') {
    const [request, content] = [text(payload.request) ?? '', text(payload.content) ?? ''];
    return { view: await views.view(file, { request, firstLine: Number(payload.first_line), content }) };
  }
  try {
    const [search, replace] = [text(payload.old_string) ?? '', text(payload.new_string) ?? ''];
    const edit = await views.edit(file, { search, replace, everywhere: payload.replace_all === true });
    return { edit: edit && { old_string: edit.search, new_string: edit.replace, replace_all: false } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.message.replaceAll('SEARCH', 'old_string').replaceAll('REPLACE', 'new_string') };
  }
}

function sourceFile(path: string): { path: string; text: string } | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size <= largestFile ? readFileSync(path) : undefined;
  return bytes && isUtf8(bytes) ? { path, text: bytes.toString() } : undefined;
}
