import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Documents } from '@economizer/platform/ports';
import { BackgroundTasks } from '@economizer/platform/service/background-tasks';
import { Organisation } from '@economizer/runtime/organisation';

const collection = 'people-names';

/** The line break keeps one actor's key from being the start of another's. */
const keyOf = (actor: string): string => `${actor}\n`;

/** People's names, which are stored and shown only while the setting `ledger.showNames` is on. */
@Injectable()
export class Names implements OnModuleInit {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Organisation) private readonly organisation: Organisation,
    @Inject(BackgroundTasks) private readonly background: BackgroundTasks,
  ) {}

  onModuleInit(): void {
    const removeUnwanted = async (): Promise<void> => {
      if (this.areShown || (await this.documents.list(collection)).length === 0) return;
      // Another replica may have heard first that they are wanted.
      await this.organisation.refresh();
      if (!this.organisation.settingsFor('*').ledger.showNames) await this.documents.remove(collection, '');
    };
    void this.background.sweep('Removing names that are not shown', removeUnwanted, { vital: false });
  }

  /** By actor, for those who are people and have signed in since names were turned on. */
  async of(actors: Iterable<string>): Promise<Map<string, string>> {
    const wanted = this.areShown ? [...new Set(actors)] : [];
    const stored = await Promise.all(wanted.map((actor) => this.documents.get<string>(collection, keyOf(actor))));
    return new Map(wanted.flatMap((actor, index) => (stored[index] ? [[actor, stored[index].value]] : [])));
  }

  async remember(actor: string, name: string | undefined): Promise<void> {
    if (this.areShown) await this.documents.update(collection, keyOf(actor), () => name);
  }

  forget(actor: string): Promise<void> {
    return this.documents.remove(collection, keyOf(actor));
  }

  private get areShown(): boolean {
    return this.organisation.settingsFor('*').ledger.showNames;
  }
}
