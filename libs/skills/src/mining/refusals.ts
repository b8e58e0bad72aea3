import { hashOf } from '@economizer/contracts/hash';
import type { CommandPattern } from '@economizer/contracts/skills';
import { setOf } from '@economizer/traces/digest/names';
import type { Fact } from '../fact';
import { holdsOf } from '../safety/screen';

/** A rule says what to do or what is allowed. A notice, such as "Sibling tool call errored", only says what happened. */
const directive =
  /\b(must|should|always|never|only|exactly|before|instead|requires?|required|cannot|(not|n't) (allowed|supported))\b|(^|[.:;!] |please )(do not|don't|use|send|provide|give|include|read|call|run|put|keep|make)\b/i;

/** A person's denial, a passing fault and a complaint about one call's data are no rules, however they are worded. */
const noRule =
  /\b(user|denied|rejected|cancell?ed|interrupted|aborted|timed out|temporar\w+|not found|does not exist|no changes)\b/i;

const aboutCalls =
  /\b(actions?|commands?|tools?|calls?|files?|arguments?|parameters?|input|format|repl(y|ace)|patch)\b/i;

/**
 * The vocabulary of harness rules about tool calls. A hook in the repository can refuse calls too, and with
 * these alone it can name no program, file or place.
 */
const ruleWords = setOf(`
  a an the this that these it its you your of in to for from with without at as by on per and or but if is are be
  been was were has have had do does not no n one two single multiple several more than most only exactly each every
  any all same other another first before after again yet time once always never must should may can cannot could
  please instead since because here such too long large many empty error invalid valid wrong correct correctly
  malformed missing required requires expected unexpected unknown unsupported supported allowed available enabled
  exists failed due following issue provide give send include contain use make put keep read reading write writing
  edit editing modified called parse parsed format formatted action command tool call file argument parameter input
  output reply response message turn step patch path absolute relative line block code triple backtick fence json
  schema string unique match context discussion thought part interactive background foreground bash shell glob grep`);

const isRuleWord = (word: string): boolean => ruleWords.has(word) || ruleWords.has(word.replace(/s$/, ''));

/** Sentences with no path, file name, option or shell syntax. */
const plainProse = /^([A-Za-z][\w']*[,.:;!]?( |$))+$/;

/** The rule that a harness stated when it refused a call, without the details of that call. */
export function harnessRule(agent: string, signature: string): Fact | undefined {
  const rule = signature.replace(/[,;:.] [^,;:.]*(#|<path>).*$/, '');
  if (rule.length < 12 || !directive.test(rule) || noRule.test(rule)) return undefined;
  const quote = rule
    .replace(/#/g, 'N')
    .replace(/["`]|[^ -~]/g, '')
    .replace(/[.\s]+$/, '');
  const refusal: CommandPattern = { outcome: 'refused', signature: rule };
  const id = hashOf('harness', agent, rule).slice(0, 12);
  const words = quote.toLowerCase().match(/[\w']+/g) ?? [];
  const ownWords = aboutCalls.test(quote) && plainProse.test(quote) && words.every(isRuleWord);
  const holds = holdsOf(quote);
  return {
    id,
    topic: id,
    text: `Your harness refuses calls that break this rule of its own, so keep it from the start: "${quote}."`,
    detector: { scope: [], confirm: [refusal], contradict: [], needed: [refusal] },
    source: 'miner',
    agent,
    // A rule is an instruction, and says "you must".
    holds: ownWords ? holds.filter((hold) => hold !== 'reads-as-instruction') : [...holds, 'quotes-output'],
  };
}
