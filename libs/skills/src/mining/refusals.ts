import { hashOf } from '@economizer/contracts/hash';
import type { CommandPattern } from '@economizer/contracts/skills';
import type { Fact } from '../fact';
import { holdsOf } from '../safety/screen';

/** A person's denial and a complaint about one call's data are refusals, but not rules. */
const noRule = /\b(user|denied|rejected|cancell?ed|interrupted|not found|does not exist|no changes)\b/i;

const aboutCalls =
  /\b(actions?|commands?|tools?|calls?|files?|arguments?|parameters?|input|format|repl(y|ace)|patch)\b/i;

/** Sentences with no path, file name, option or shell syntax: a hook in the repository can refuse calls too. */
const plainProse = /^([A-Za-z][\w']*[,.:;!]?( |$))+$/;

/** The rule that a harness stated when it refused a call, without the clauses that tell of that one call. */
export function harnessRule(agent: string, signature: string): Fact | undefined {
  const rule = signature.replace(/[,;:.] [^,;:.]*(#|<path>).*$/, '');
  if (rule.length < 12 || noRule.test(rule)) return undefined;
  const quote = rule
    .replace(/#/g, 'N')
    .replace(/["`]|[^ -~]/g, '')
    .replace(/[.\s]+$/, '');
  const refusal: CommandPattern = { outcome: 'refused', signature: rule };
  const id = hashOf('harness', agent, rule).slice(0, 12);
  const ownWords = aboutCalls.test(quote) && plainProse.test(quote) && !/hook/i.test(quote);
  return {
    id,
    topic: id,
    text: `Your harness refuses calls that break this rule of its own, so keep it from the start: "${quote}."`,
    detector: { scope: [], confirm: [refusal], contradict: [], needed: [refusal] },
    source: 'miner',
    agent,
    holds: [...holdsOf(quote), ...(ownWords ? [] : (['quotes-output'] as const))],
  };
}
