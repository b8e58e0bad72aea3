import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { type Conversation, openSession } from '@economizer/adapter/client.entry';
import { plural } from '@economizer/contracts/plural';
import type { Usage } from '@economizer/contracts/trace';
import { costOfAll, type Request } from '@economizer/ledger/prices';
import { addUsage, noUsage, promptTokens } from '@economizer/ledger/usage';
import { parseBlocks } from '@economizer/minify/patch/blocks';
import { patchFiles } from '@economizer/minify/patch/files';
import { Refusal } from '@economizer/minify/patch/refusal';
import { normalised } from '@economizer/minify/syntax/text';
import { minifyAll } from '@economizer/minify/view/minify';
import { tokenCounter } from '@economizer/minify/view/tokenizer';
import { selected } from '@economizer/minify/view/transforms';
import { type Message, ModelClient } from '@economizer/models/client';
import { modelConfigOf } from '@economizer/models/config';
import { report } from '../../terminal/report';
import { count, percent } from '../../terminal/text';
import type { SolveOptions } from '../minify.command';
import { type Changes, changesOf, shownChanges } from '../patch';
import { checkoutRoot, pack, rankedByWords, sourcePaths } from './files';
import { rankingInstructions, rankingPrompt, repairInstructions, repairPrompt, reranked, retryPrompt } from './prompts';

const answerDeadlineMs = 10 * 60_000;
const maxOutputTokens = 16_000;

interface Solved extends Changes {
  attempts: number;
  /** The packed source, in cl100k tokens. */
  source: { files: number; before: number; after: number };
  /** As the provider billed it. */
  tokens: Usage;
  costUsd: number | null;
}

export async function solve(options: SolveOptions): Promise<void> {
  selected(options);
  const config = modelConfigOf(process.env);
  if (!config) throw new Error('Set ECONOMIZER_MODEL to the model that is to solve the issue.');
  const issue = readIssue(options.issue);
  const root = checkoutRoot(process.cwd());
  const session = await openSession({ agent: 'economizer-solve', task: issue, cwd: root });
  const solver = new Solver(root, issue, options, new ModelClient(config), session?.conversation);
  try {
    report(options, await solver.run(), (solved) => `${shownChanges(solved)}\n\n${summaryOf(solved)}`);
  } catch (error) {
    await session?.close({ reason: 'error' });
    throw error;
  }
  await session?.close();
}

function readIssue(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const bytes = stats && !stats.isDirectory() ? readFileSync(path) : Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const issue = normalised(bytes.toString()).trim();
  if (!issue) throw new Error(`${path} is missing or empty. Describe the issue in a file of that name.`);
  return issue;
}

class Solver {
  private readonly requests: Request[] = [];

  constructor(
    private readonly root: string,
    private readonly issue: string,
    private readonly options: SolveOptions,
    private readonly model: ModelClient,
    private readonly conversation: Conversation | undefined,
  ) {}

  async run(): Promise<Solved> {
    const { root, issue, options } = this;
    const tokensIn = await tokenCounter();
    const paths = rankedByWords(sourcePaths(root), issue);
    let packed = pack(root, paths, options.budget, tokensIn);
    if (!packed.whole) {
      const answer = await this.ask(rankingInstructions, [{ role: 'user', content: rankingPrompt(issue, paths) }]);
      packed = pack(root, reranked(paths, answer), options.budget, tokensIn);
    }
    if (packed.files.length === 0)
      throw new Error(
        paths.length > 0
          ? 'No source file fits the budget. Raise --budget.'
          : 'The checkout holds no source file in a language that can be minified.',
      );
    const view = await minifyAll(packed.files, options);
    const after = view.files.reduce((sum, { text }) => sum + tokensIn(text), tokensIn(view.table));
    const source = { files: packed.files.length, before: packed.tokens, after };

    const messages: Message[] = [{ role: 'user', content: repairPrompt(issue, view, this.conversation?.take().note) }];
    for (let attempts = 1; ; attempts++) {
      const answer = await this.ask(repairInstructions, messages);
      const outcome = await this.apply(answer, view.aliases, new Set(packed.files.map(({ path }) => path)));
      const costUsd = costOfAll(this.requests);
      const tokens = this.requests.reduce((sum, { usage }) => addUsage(sum, usage), noUsage());
      if (!(outcome instanceof Refusal)) return { ...outcome, attempts, source, tokens, costUsd };
      const { note, stop } = this.conversation?.take() ?? {};
      if (stop ?? attempts >= options.attempts)
        throw new Error(
          `No patch could be applied in ${attempts} of ${options.attempts} attempts, and no file was changed. ${costLine(costUsd)}\n${stop ?? outcome.message}`,
        );
      messages.push(
        { role: 'assistant', content: answer.trim() || '(nothing)' },
        { role: 'user', content: retryPrompt(outcome.message, note) },
      );
    }
  }

  private async ask(instructions: string, messages: Message[]): Promise<string> {
    const chat = { instructions, messages, maxOutputTokens };
    const { model, usage, answer, failure } = await this.model.complete(chat, AbortSignal.timeout(answerDeadlineMs));
    if (failure) throw new Error(failure.message);
    this.requests.push({ model, usage });
    this.conversation?.record({ type: 'request', at: Date.now(), model, usage });
    return answer;
  }

  private async apply(
    answer: string,
    aliases: ReadonlyMap<string, string>,
    shown: Set<string>,
  ): Promise<Changes | Refusal> {
    try {
      const blocks = parseBlocks(answer);
      // A refusal quotes the file, so a block for any other would let the model read what it was not given.
      const unseen = blocks.find(({ path, search }) => search !== '' && !shown.has(path.replace(/^\.\//, '')));
      if (unseen)
        throw new Refusal('path', `${unseen.path} is not among the files shown. Edit only those, or create a file.`);
      const changes = changesOf(await patchFiles(this.root, blocks, { ...this.options, aliases }));
      if (changes.files.length === 0) throw new Refusal('format', 'The blocks change nothing.');
      for (const path of changes.files) this.recordEdit('ok', { path });
      return changes;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.recordEdit('failed', { reason: error.reason });
      return error;
    }
  }

  /** A refusal's message quotes source, so it stays out of the trace. */
  private recordEdit(status: 'ok' | 'failed', input: object): void {
    this.conversation?.record(this.conversation.capture({ tool: 'patch', kind: 'edit', input, output: '', status }));
  }
}

function costLine(costUsd: number | null): string {
  return costUsd === null ? 'Cost: unknown, since the model has no list price.' : `Cost: $${costUsd.toFixed(4)}.`;
}

function summaryOf({ source: { files, before, after }, attempts, tokens, costUsd }: Solved): string {
  return [
    `Source: ${plural(files, 'file')}, ${count(before)} tokens before minifying and ${count(after)} after (${percent(before && 1 - after / before)} fewer).`,
    `Billed: ${count(promptTokens(tokens))} input and ${count(tokens.output)} output tokens, in ${plural(attempts, 'attempt')}. ${costLine(costUsd)}`,
  ].join('\n');
}
