import { presetSettings } from '@economizer/policy/settings';
import { promptSize } from '@economizer/pricing/usage';
import { conversationOf, played } from '../../../../test/ledger/conversation';
import { inArm } from '../../../../test/ledger/tasks';
import { fromUse } from './use';

const listed = (sizes: Record<string, number>) => ({
  listings: [{ tool: 'Skill', entries: Object.entries(sizes).map(([id, tokens]) => ({ id, tokens })) }],
});
const conversations = (times: number, more = {}) =>
  Array(times).fill({ prompt: 0, ...listed({ aaa: 118, bbb: 52 }), ...more });
const valueAfter = (...tasks: any[][]) =>
  fromUse.value(tasks.flat().reduce(fromUse.observe, undefined), presetSettings('lean'));

describe('learning', () => {
  it('shortens what ten conversations were offered and did not use, however many prompts they had', () => {
    expect(valueAfter(conversations(9), conversations(20, { prompt: 1 }))).toBeUndefined();
    expect(valueAfter(conversations(10))).toBe('aaa:120,bbb:50');
  });

  it('describes an entry again once it is used, for 50 conversations', () => {
    const used = [conversations(10), conversations(1, { prompt: 3, usedEntries: ['aaa'] })];
    expect(valueAfter(...used, conversations(49))).toBe('bbb:50');
    expect(valueAfter(...used, conversations(50))).toBe('aaa:120,bbb:50');
  });

  it('leaves a new entry alone, and remembers the size of a shortened one', () => {
    expect(valueAfter(conversations(10), conversations(3, listed({ aaa: 0, bbb: 0, ccc: 80 })))).toBe('aaa:120,bbb:50');
  });
});

describe('the simulation', () => {
  const growthOf = (traced: object, scenario?: object, header = {}) => {
    const tasks = conversationOf(
      [
        [0, 1_000, 2_000],
        [1, 3_000],
      ],
      header,
    ).map((task) => ({ ...task, ...traced }));
    const recorded = tasks.flatMap(({ turns }) => turns);
    return played(tasks, scenario).map((turn, at) => promptSize(turn) - promptSize(recorded[at]));
  };
  const value = 'aaa:120,bbb:50,ccc:70';

  it('takes the listed descriptions out of every request, but not one that the task used', () => {
    const traced = listed({ aaa: 118, bbb: 52, ddd: 90 });
    expect(growthOf(traced, { values: { listings: value } })).toEqual([-170, -170, -170]);
    expect(growthOf({ ...traced, usedEntries: ['aaa'] }, { values: { listings: value } })).toEqual([-52, -52, -52]);
  });

  it('credits only the entries that really went by name', () => {
    const header = inArm(true, { applied: { values: { listings: { set: value } } } });
    expect(growthOf(listed({ aaa: 0, bbb: 52, ddd: 0 }), undefined, header)).toEqual([120, 120, 120]);
    expect(growthOf({}, undefined, header)).toEqual([0, 0, 0]);
  });
});
