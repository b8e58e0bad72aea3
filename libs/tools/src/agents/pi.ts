import { type Profile, toolTable } from './profile';

/** Sizes are those of 0.73.1. All its default tools are core, so only those of extensions can be masked. */
export const pi: Profile = {
  tools: toolTable({
    bash: { role: 'core', tokens: 120 },
    read: { role: 'core', tokens: 160 },
    edit: { role: 'core', tokens: 258 },
    write: { role: 'core', tokens: 94 },
    codemode: { role: 'finder' },
  }),
};
