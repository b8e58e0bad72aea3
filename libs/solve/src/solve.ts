import { type Conversation, openSession } from '@economizer/adapter/client.entry';
import type { Usage } from '@economizer/contracts/trace';
import { fineDollars } from '@economizer/format/money';
import { costOfAll, type Request } from '@economizer/pricing/prices';
import { totalUsage } from '@economizer/pricing/usage';
import type { Options } from '@economizer/minify/api';
import { parseBlocks } from '@economizer/minify/patch/blocks';
import { type Changes, changesOf } from '@economizer/minify/patch/changes';
import { patchFiles } from '@economizer/minify/patch/files';
import { Refusal } from '@economizer/minify/patch/refusal';
import { minifyAll } from '@economizer/minify/view/minify';
import { tokenCounter } from '@economizer/minify/view/tokenizer';
import { type Message, ModelClient } from '@economizer/models/client';
import type { ModelConfig } from '@economizer/models/config';
import { checkoutRoot, pack, rankedByWords, sourcePaths } from './files';
import {
  cutOffAnswer,
  rankingInstructions,
  rankingPrompt,
  repairInstructions,
  repairPrompt,
  reranked,
  retryPrompt,
} from './prompts';

const answerDeadlineMs = 10 * 60_000;
const maxOutputTokens = 16_000;

export interface SolveOptions extends Options {
  /** How many tokens of source to pack, counted before minifying. */
  budget: number;
  attempts: number;
  dryRun?: boolean;
}

export interface Solved extends Changes {
  attempts: number;
  /** The packed source, in cl100k tokens. */
  source: { files: number; before: number; after: number };
  /** As the provider billed it. */
  tokens: Usage;
  costUsd: number | null;
}

/** Has a model resolve an issue in the Git checkout that holds `cwd`, and publishes the trace. */
export async function solve(issue: string, cwd: string, config: ModelConfig, options: SolveOptions): Promise<Solved> {
  const root = checkoutRoot(cwd);
  const session = await openSession({ agent: 'economizer-solve', task: issue, cwd: root });
  try {
    const solved = await new Solver(root, issue, options, new ModelClient(config), session?.conversation).run();
    await session?.close();
    return solved;
  } catch (error) {
    await session?.close({ reason: 'error' });
    throw error;
  }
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
      const { answer } = await this.ask(rankingInstructions, [{ role: 'user', content: rankingPrompt(issue, paths) }]);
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
      const { answer, truncated } = await this.ask(repairInstructions, messages);
      const outcome = await this.apply(answer, truncated, view.aliases, new Set(packed.files.map(({ path }) => path)));
      const costUsd = costOfAll(this.requests);
      const tokens = totalUsage(this.requests);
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

  private async ask(instructions: string, messages: Message[]): Promise<{ answer: string; truncated?: boolean }> {
    const chat = { instructions, messages, maxOutputTokens };
    const { model, usage, answer, truncated, failure } = await this.model.complete(
      chat,
      AbortSignal.timeout(answerDeadlineMs),
    );
    if (failure) throw new Error(failure.message);
    this.requests.push({ model, usage });
    this.conversation?.record({ type: 'request', at: Date.now(), model, usage });
    return { answer, truncated };
  }

  private async apply(
    answer: string,
    truncated: boolean | undefined,
    aliases: ReadonlyMap<string, string>,
    shown: Set<string>,
  ): Promise<Changes | Refusal> {
    try {
      if (truncated) throw new Refusal('format', cutOffAnswer);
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

export function costLine(costUsd: number | null): string {
  return costUsd === null ? 'Cost: unknown, since the model has no list price.' : `Cost: ${fineDollars(costUsd)}.`;
}
