import type { Policy } from '@economizer/contracts/policy';
import { decimal, wholePercent } from '@economizer/format/figures';
import { allLevers, titleOf } from '@economizer/levers/catalog';
import { describeValue } from '@economizer/levers/registry';

export interface Change {
  text: string;
  /** The levers, or other sections of the settings, that can have caused it. Absent where any can. */
  sections?: string[];
  /** The words by which a learner's reason for it is known. */
  subject?: string;
}

function difference(
  before: string[],
  after: string[],
  [added, removed]: [string, string],
  sections: string[],
): Change[] {
  const only = (these: string[], others: string[], verb: string): Change[] =>
    these
      .filter((each) => !others.includes(each))
      .map((subject) => ({ text: `${verb} ${subject}`, subject, sections }));
  return [...only(after, before, added), ...only(before, after, removed)];
}

function switched(before: Policy, after: Policy): Change[] {
  const names = allLevers.map(({ name }) => name);
  // A policy that an earlier release stored lacks the newer levers.
  const changed = names.filter((name) => (before.levers[name] ?? 'off') !== (after.levers[name] ?? 'off'));
  return (['on', 'observe', 'off'] as const).flatMap((mode) => {
    const levers = changed.filter((name) => (after.levers[name] ?? 'off') === mode);
    return levers.length > 0
      ? { text: `Switched to \`${mode}\`: ${levers.join(', ')}`, sections: [...levers, 'ledger'] }
      : [];
  });
}

function newValues(before: Policy, after: Policy): Change[] {
  return Object.keys({ ...before.values, ...after.values })
    .filter((lever) => before.values[lever] !== after.values[lever])
    .map((lever) => {
      const [subject, value] = [`${titleOf(lever)}: `, after.values[lever]];
      return {
        text: subject + (value === undefined ? "the agent's default" : describeValue(lever, value)),
        subject,
        sections: [lever, 'ledger'],
      };
    });
}

/** What agents get with `after` that they did not with `before`, and the reverse. Empty for the same version. */
export function changesOf(before: Policy, after: Policy): Change[] {
  if (before.version === after.version) return [];
  const texts = ({ skills }: Policy): string[] => skills.map(({ text }) => text);
  const tried = ({ trials }: Policy): string[] =>
    trials.map(({ lever, value, share }) => `${lever} (“${value}”, ${wholePercent(share)})`);
  const budget = after.turnBudget === null ? 'none' : decimal(after.turnBudget);
  const changes = [
    ...switched(before, after),
    ...difference(texts(before), texts(after), ['Skill added:', 'Skill removed:'], ['skills']),
    ...difference(before.maskedTools, after.maskedTools, ['Masked', 'Unmasked'], ['tools']),
    ...difference(
      tried(before),
      tried(after),
      ['Trial added:', 'Trial removed:'],
      [...before.trials, ...after.trials].map(({ lever }) => lever),
    ),
    ...newValues(before, after),
    ...(before.turnBudget === after.turnBudget
      ? []
      : [{ text: `Turn budget: ${budget}`, subject: 'turn budget', sections: ['loops'] }]),
    ...(before.controlShare === after.controlShare
      ? []
      : [{ text: `Control group: ${wholePercent(after.controlShare)}`, sections: ['ledger'] }]),
  ];
  if (before.relevanceJudge !== after.relevanceJudge)
    changes.push({ text: `Relevance judge: ${after.relevanceJudge ? 'on' : 'off'}`, sections: ['tools'] });
  if (changes.length > 0) return changes;
  return JSON.stringify(before.guard) === JSON.stringify(after.guard)
    ? [{ text: 'Nothing that a new conversation acts on' }]
    : [{ text: "The loop guard's thresholds", sections: ['loops'] }];
}
