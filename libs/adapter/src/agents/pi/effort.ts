// Part of the extension: it runs inside the agent.
import { fields } from '@economizer/traces/fields';
import type { Ask, PluginAnswer } from '../../host/plugin-client';
import { lowerEffort } from '../../host/plugin-effort';

/** Lowers the effort of each request where no flag has, until the person chooses a level. */
export class Effort {
  private id?: string;
  private levers: string[] = [];
  private isSetByFlag = false;
  private hasChosen = false;

  constructor(private readonly ask: Ask<PluginAnswer>) {}

  async prompted(id: string, { effortLevers = [], setAtLaunch = [] }: PluginAnswer): Promise<void> {
    this.id = id;
    this.levers = effortLevers;
    this.isSetByFlag = effortLevers.some((lever) => setAtLaunch.includes(lever));
    if (this.hasChosen) await this.chosen();
  }

  async chosen(): Promise<void> {
    this.hasChosen = true;
    for (const lever of this.levers.splice(0)) await this.ask(`${lever}.overridden`, { id: this.id });
  }

  async beforeRequest(payload: unknown): Promise<void> {
    const { id, levers, isSetByFlag } = this;
    if (!isSetByFlag)
      await lowerEffort(fields(payload), levers, (event, message) => this.ask(event, { id, ...message }));
  }
}
