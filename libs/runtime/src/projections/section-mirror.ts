import type { Learner, LearnerShapes } from '@economizer/contracts/learner';
import type { Bus } from '@economizer/platform/ports';
import type { Organisation } from '../organisation';
import type { ProjectionReader } from './reader';

/** A replica that dies between storing a section and announcing it leaves no other sign, so all are listed now and then. */
const sweepsPerListing = 30;

/** One learner's sections, kept in memory from its announcements, for a service that acts on them at every sweep. */
export class SectionMirror<Shapes extends LearnerShapes> {
  /** By repository. */
  readonly sections = new Map<string, Shapes['section']>();
  private readonly changed = new Set<string>();
  private sweepsUntilListing = 0;

  constructor(
    private readonly learner: Learner<Shapes>,
    private readonly projections: ProjectionReader,
  ) {}

  /** A change of a setting or of a trial counts as a change of every section. */
  async start(
    bus: Bus,
    organisation: Pick<Organisation, 'onChange'>,
    onSection: (repo: string, section: Shapes['section']) => void,
  ): Promise<void> {
    bus.onReconnect(() => (this.sweepsUntilListing = 0));
    organisation.onChange(({ type }) => {
      if (type === 'setting-changed' || type.startsWith('trial-'))
        for (const repo of this.sections.keys()) this.changed.add(repo);
    });
    await this.projections.onSection(this.learner, (repo, section) => {
      this.take(repo, section);
      onSection(repo, section);
    });
  }

  /** Hands on each section that has changed since the last sweep. One for which `handle` throws comes again. */
  async sweep(handle: (repo: string, section: Shapes['section']) => Promise<unknown>): Promise<void> {
    if (this.sweepsUntilListing-- <= 0) await this.list();
    for (const repo of [...this.changed]) {
      this.changed.delete(repo);
      await handle(repo, this.sections.get(repo)).catch((error: unknown) => {
        this.changed.add(repo);
        throw error;
      });
    }
  }

  private async list(): Promise<void> {
    const before = new Map(this.sections);
    for (const [repo, section] of await this.projections.sections(this.learner)) {
      // One that was announced meanwhile may be newer than the listed one.
      if (this.sections.get(repo) === before.get(repo)) this.take(repo, section);
    }
    this.sweepsUntilListing = sweepsPerListing;
  }

  private take(repo: string, section: Shapes['section']): void {
    this.sections.set(repo, section);
    this.changed.add(repo);
  }
}
