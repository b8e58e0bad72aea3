import type { TraceEvent } from '@economizer/contracts/trace';

/**
 * Counts a task's turns from hooks that show one call at a time. Each call counts as a turn, and one fewer is counted
 * later for each that the transcript then shows to have shared its turn.
 */
export class Turns {
  private overcounted = 0;
  private hasCall = false;

  read({ type }: TraceEvent): void {
    if (type === 'call' && this.hasCall) this.overcounted++;
    if (type === 'call' || type === 'request') this.hasCall = type === 'call';
  }

  /** Whether to count the next call as a new turn. */
  takeNew(): boolean {
    if (this.overcounted === 0) return true;
    this.overcounted--;
    return false;
  }
}
