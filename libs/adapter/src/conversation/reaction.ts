/** What to pass to the agent now. */
export interface Reaction {
  /** For the model, after all that it has been sent: skills, a redirect, a withdrawal. */
  note?: string;
  /** End the task, for this reason. */
  stop?: string;
  /** Block the prompt, for this reason: a budget's cap refuses the run. */
  capReached?: string;
  /** For the person. */
  tell?: string;
  /** For the person too, once: what was applied. It is no warning, and does not say who speaks. */
  startLine?: string;
  /** Masked tools that the model has called, for a plugin that can offer them again at once. */
  restored?: string[];
}

/** For an agent whose hooks have one way to tell the person something. */
export function textForPerson({ startLine, tell }: Reaction): string | undefined {
  return [startLine && `Economizer: ${startLine}`, tell].filter(Boolean).join('\n') || undefined;
}
