import type { Skipped } from './binding';

/** What only a plugin inside the agent can find out about a lever. It sends these as `LEVER.EVENT`. */
export interface Outcome {
  /** `otherwise` is the agent's own value, as the plugin has read it. */
  applied: { otherwise: string };
  /** These two end the lever for the conversation. */
  skipped: { reason: Exclude<Skipped, 'turned-off'> };
  overridden: object;
}
