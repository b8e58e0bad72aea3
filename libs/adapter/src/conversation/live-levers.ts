import type { LiveLever } from '@economizer/levers/binding';
import type { Fields } from '@economizer/traces/fields';
import type { LivePin } from '../policy/live-pin';
import type { Setup } from './prepare';

/** The levers that take part in a running conversation, by answering its plugin's messages. */
export class LiveLevers {
  private readonly started = new Map<string, Promise<LiveLever> | undefined>();

  constructor(
    private readonly setup: Setup,
    private readonly livePin: LivePin,
  ) {}

  /** Those whose messages the plugin is to send. */
  get active(): string[] {
    const { pin, levers } = this.setup;
    return [...new Set([...levers.usable(pin.plan.values).map(([name]) => name), ...Object.keys(pin.memory)])];
  }

  /** The variables that a plugin is to set, where no launch has. */
  get env(): Record<string, string> {
    return this.setup.levers.changesFor(this.setup.pin.plan.values).env;
  }

  async answer(lever: string, event: string, payload: Fields): Promise<object> {
    if (!this.active.includes(lever)) return {};
    if (!this.started.has(lever)) this.started.set(lever, this.start(lever));
    return (await this.started.get(lever))?.answer(event, payload) ?? {};
  }

  private start(lever: string): Promise<LiveLever> | undefined {
    const { pin, levers } = this.setup;
    return levers.bindingOf(lever)?.start?.({
      value: () => pin.plan.values[lever],
      memory: () => pin.memory[lever],
      remember: (memory) => {
        pin.memory[lever] = memory;
        this.livePin.save();
      },
    });
  }
}
