import { type Profile, toolTable } from './profile';

/** Sizes are those of 1.19.5. */
export const opencode: Profile = {
  tools: toolTable({
    bash: { role: 'core', tokens: 1254 },
    read: { role: 'core', tokens: 415 },
    edit: { role: 'core', tokens: 432 },
    write: { role: 'core', tokens: 224 },
    apply_patch: { role: 'core' },
    patch: { role: 'core' },
    multiedit: { role: 'core' },
    // Calls of unknown tools are handed to it.
    invalid: { role: 'fixed' },
    question: { role: 'interactive', purpose: 'asks the user a question' },
    plan_enter: { role: 'interactive', purpose: 'starts planning before any edit' },
    plan_exit: { role: 'interactive', purpose: 'presents a plan for approval' },
    todowrite: { role: 'interactive', purpose: 'keeps a to-do list', tokens: 614 },
    task: { role: 'interactive', purpose: 'starts a subagent', tokens: 825 },
    webfetch: { role: 'interactive', purpose: 'fetches a web page', tokens: 294 },
    websearch: { role: 'interactive', purpose: 'searches the web' },
    grep: { purpose: 'searches file contents', tokens: 280 },
    glob: { purpose: 'finds files by name', tokens: 242 },
    // A plugin can remove its definition, but the system prompt would go on telling the model to call it.
    skill: { role: 'fixed', tokens: 144 },
  }),
};
