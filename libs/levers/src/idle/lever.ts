import { plural } from '@economizer/format/plural';
import { summaryInstructions } from '../compaction-texts';
import { type Lever, none } from '../lever';
import { learningSettings, numberOf, type NumberSetting } from '../setting';
import { agents } from './agents';
import { simulate } from './simulate';
import { parsePlan, valuePattern } from './value';

const learning = learningSettings('idle', { decay: 0.999, minTasks: 30, priorTasks: 100 });

const settings = {
  cap: {
    name: 'idle.maxKeepAlives',
    description: 'The most keep-alives in one conversation.',
    default: 60,
    min: 1,
    max: 9_999,
    isInteger: true,
  },
  above: {
    name: 'idle.compactAbove',
    description: 'The context size, in thousands of tokens, above which a pause is a reason to compact.',
    default: 100,
    min: 70,
    max: 999,
    isInteger: true,
  },
} satisfies Record<string, NumberSetting>;

function describe(value: string): string {
  const { keepAlives, compact, aboveTokens } = parsePlan(value);
  const moment = compact === 'expiry' ? 'before the cache expires' : 'on a cold return';
  const steps = [
    keepAlives > 0 && `up to ${plural(keepAlives, 'keep-alive')}`,
    compact && `compact above ${aboveTokens / 1_000}k ${moment}`,
  ];
  return steps.filter(Boolean).join(', then ') || 'nothing';
}

export const idle: Lever = {
  name: 'idle',
  title: 'Pauses',
  summary: 'In a pause, keep the cache warm or compact, where that costs less than a cache miss.',
  risk: 'spends ahead; forgets detail',
  modes: { default: 'observe', lean: 'on' },
  accepts: { pattern: valuePattern, description: 'a plan such as `warm=3,cap=60,compact=return,above=100k`' },
  settings: [...Object.values(settings), ...learning.all],
  describe,
  learning(chosen, mode) {
    // On the 5-minute cache, 12 keep-alives last an hour.
    const warming = [0, 1, 3, 12].map((count) =>
      count ? [`warm=${count},cap=${numberOf(chosen, settings.cap)}`] : [],
    );
    const moments = mode === 'headless' ? [] : ['return', 'expiry'];
    const compacting = [
      [],
      ...moments.map((moment) => [`compact=${moment},above=${numberOf(chosen, settings.above)}k`]),
    ];
    return {
      ...learning.of(chosen),
      candidates: warming.flatMap((warm) => compacting.map((compact) => [...warm, ...compact].join() || none)),
      onTopOf: ['compaction'],
      jointWith: { lever: 'cache', candidates: ['5m', '1h'] },
    };
  },
  isEstimated: true,
  simulate,
  summaryInstructions,
  agents,
};
