import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { TraceStore } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Config } from '@economizer/platform/service/config';
import { Recording } from './recording';

const tasksAtOnce = 20;

/** Closes tasks whose end never came, and lets raw traces expire. */
@Injectable()
export class Maintenance implements OnModuleInit {
  constructor(
    @Inject(TraceStore) private readonly traces: TraceStore,
    @Inject(Recording) private readonly recording: Recording,
    @Inject(Config) private readonly config: Config,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onModuleInit(): void {
    // Not awaited: after a long pause there may be much to do, and batches must not wait for it.
    void this.background.sweep('Closing abandoned tasks', () => this.closeOverdue(), { vital: false });
    const expire = (): Promise<void> => this.traces.expire(Date.now() - this.config.retentionMs);
    void this.background.sweep('Expiring raw traces', expire, { vital: false });
  }

  private async closeOverdue(): Promise<void> {
    const before = Date.now() - this.config.values.ECONOMIZER_ABANDON_MINUTES * 60_000;
    for (let more = true; more && !this.background.ended;) {
      const tasks = await this.traces.idle(before, tasksAtOnce);
      await Promise.all(tasks.map((task) => this.recording.review(task, true)));
      more = tasks.length === tasksAtOnce;
    }
  }
}
