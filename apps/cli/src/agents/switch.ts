import { homeFolder } from '@economizer/adapter/connection';
import { Switches } from '@economizer/adapter/policy/switches';
import { allLevers, infoOf } from '@economizer/levers/catalog';
import { type JsonOption, report } from '../terminal/report';

export interface SwitchOptions extends JsonOption {
  conversation?: string;
}

export function switchLever(given: string, isOff: boolean, options: SwitchOptions): void {
  const lever = given.trim().toLowerCase();
  if (!infoOf(lever))
    throw new Error(`There is no lever "${given}". Name one of ${allLevers.map(({ name }) => name).join(', ')}.`);
  const conversation = options.conversation?.trim();
  if (conversation === '') throw new Error("--conversation needs the agent's id for the conversation.");
  const switches = new Switches(homeFolder());
  switches.set(lever, isOff, conversation);
  report(options, { lever, conversation, off: switches.offIn(process.env, conversation) }, ({ off }) => {
    const where = conversation === undefined ? 'on this machine' : 'in that conversation';
    if (isOff)
      return `${lever} is off ${where}. What \`run\` has set at launch stays until the agent is started again.`;
    return off.includes(lever)
      ? `${lever} is still off, for the whole machine or by ECONOMIZER_OFF.`
      : `${lever} follows the organisation's settings again, in new conversations.`;
  });
}
