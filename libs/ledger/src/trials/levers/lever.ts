/** A way to save that may cost task success, so that it runs only as a trial. */
export interface TrialLever {
  name: string;
  summary: string;
  defaultValue: string;
  /** The values that an adapter can apply. Without them, any line of text. */
  choices?: readonly string[];
  /** What a repository tries next where `value` did harm. Without it, the lever is withdrawn there. */
  gentler?(value: string): string | undefined;
}
