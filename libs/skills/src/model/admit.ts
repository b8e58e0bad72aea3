import { hashOf } from '@economizer/contracts/hash';
import type { Detector, Hold, SkillSettings } from '@economizer/contracts/skills';
import { isRunnable } from '../detectors/expression';
import type { Fact } from '../fact';
import { evidenceIn, type RecentTask } from '../recent';
import { holdsOf } from '../safety/screen';
import { codeSpansOf, wordsOf } from './likeness';
import type { ProposerAnswer } from './prompt';
import { isErrorWord, viewOf } from './view';

const maxTextChars = 240;

/** This many words in a row from an error line make a quotation. */
const quotedWords = 4;

/** It can be confirmed, contradicted and needed, each pattern picks something out, and every expression runs. */
export function isValidDetector({ scope, confirm, contradict, needed }: Detector): boolean {
  return (
    [confirm, contradict, needed].every((patterns) => patterns.length > 0) &&
    [...scope, ...confirm, ...contradict, ...needed].every(
      ({ name, command, unless, notAfter, error }) =>
        (name ?? command ?? error) !== undefined &&
        [command, unless, notAfter, error].every((expression) => expression === undefined || isRunnable(expression)),
    )
  );
}

/** The reasons to hold a text that quotes an error, or names something that the cited tasks did not run. */
function provenanceHolds(text: string, tasks: readonly RecentTask[]): Hold[] {
  const commands = tasks.flatMap((task) => task.commands);
  const ran = new Set(commands.flatMap(({ line, folder }) => wordsOf(`cd ${folder} ${line}`)));
  const printed = commands.map(({ error = '' }) => ` ${wordsOf(error).join(' ')} `);
  const words = wordsOf(text);
  const quotes = words.some((_, at) => {
    const run = words.slice(at, at + quotedWords);
    const free = run.length === quotedWords && run.some((word) => !isErrorWord(word) && !ran.has(word));
    return free && printed.some((line) => line.includes(` ${run.join(' ')} `));
  });
  // A path or a file name is a command whether or not it is in backticks.
  const named = [...codeSpansOf(text), ...(text.match(/\S+[./]\w\S*/g) ?? [])].flatMap(wordsOf);
  const holds: Hold[] = quotes ? ['quotes-output'] : [];
  return named.every((word) => ran.has(word)) ? holds : [...holds, 'unseen-command'];
}

/** The facts of an answer whose detectors really confirm them on the tasks that they cite. */
export function admit(answer: ProposerAnswer, shown: readonly RecentTask[], settings: SkillSettings): Fact[] {
  const { oneActor } = viewOf(shown);
  return answer.facts.slice(0, settings.factsPerProposal).flatMap(({ text: written, tasks, detector }) => {
    const text = written.replace(/[\s\p{C}]+/gu, ' ').trim();
    if (text === '' || text.length > maxTextChars || !isValidDetector(detector)) return [];
    const cited = shown.filter((_, at) => tasks.includes(at + 1));
    const confirming = evidenceIn(cited, { detector }).filter(({ findings }) => findings.confirmed);
    if (new Set(confirming.map(({ origin }) => origin.conversation)).size < settings.minCitations) return [];

    const id = hashOf(text, detector).slice(0, 12);
    const holds = [...(oneActor ? (['one-actor'] as const) : []), ...holdsOf(text), ...provenanceHolds(text, cited)];
    return [{ id, topic: id, text, detector, source: 'model' as const, holds }];
  });
}
