/** Opens the prompt with which `run` has an agent go on with a task. Such a prompt begins no task of its own. */
export const retryMark = '[Economizer] ';
