import type { Lever } from '../lever';

export const concise: Lever = {
  name: 'concise',
  title: 'Concise answers',
  summary: 'Tell the agent to write less.',
  risk: 'task success',
  modes: {},
  defaultValue:
    'Keep your messages short: do not announce steps, restate the task or repeat code that you have already shown. ' +
    'Do the work as thoroughly as ever.',
  accepts: { pattern: /^\P{Cc}{1,1000}$/u, description: 'one line of text' },
  instruction: (text) => text,
  agents: { '*': { isSupported: ({ canInstruct }) => canInstruct } },
};
