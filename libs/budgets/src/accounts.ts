import { type Budget, eachPerson, type Scope } from '@economizer/contracts/budgets';
import { matchesPattern } from '@economizer/contracts/repository';

// An account is the spend of one scope, under a key such as `team:payments`.

/** Who spent something, or is about to. */
export interface Spender {
  repository: string | null;
  team?: string | null;
  workload?: string | null;
  actor?: string | null;
}

/** Teams and workloads that differ in letter case are one, as in reports. */
export function accountOf({ team, repos, workload, actor }: Scope): string {
  if (team) return `team:${team.toLowerCase()}`;
  if (workload) return `workload:${workload.toLowerCase()}`;
  if (actor) return `actor:${actor}`;
  return repos && repos !== '*' ? `repos:${repos}` : 'organisation';
}

/** The organisation's budgets, and which of them cover a spender. */
export class Budgets {
  private readonly patterns: Budget[];
  private readonly byRepository = new Map<string, Budget[]>();

  constructor(
    readonly byAccount: ReadonlyMap<string, Budget>,
    /** A budget for a repository's former name still covers it. */
    private readonly aliasesOf: (repo: string) => string[] = () => [],
    /** Actors that stand for many people, such as that of the token which a whole fleet exports telemetry with. */
    private readonly sharedActors: ReadonlySet<string> = new Set(),
  ) {
    this.patterns = [...byAccount.values()].filter(({ repos }) => repos);
  }

  get perPerson(): Budget | undefined {
    return this.byAccount.get(accountOf({ actor: eachPerson }));
  }

  /** The narrowest first. The budget for each person is given with the spender's actor in it. */
  covering({ repository, team, workload, actor }: Spender): Budget[] {
    return [
      actor ? (this.byAccount.get(accountOf({ actor })) ?? (workload ? undefined : this.ofPerson(actor))) : undefined,
      workload ? this.byAccount.get(accountOf({ workload })) : undefined,
      team ? this.byAccount.get(accountOf({ team })) : undefined,
      ...(repository ? this.ofRepository(repository) : []),
      this.byAccount.get(accountOf({})),
    ].filter((budget) => budget !== undefined);
  }

  /** It leaves out work that has a workload, as CI jobs do, so that an amount meant for people does not stop CI. */
  ofPerson(actor: string): Budget | undefined {
    const { perPerson } = this;
    const isExempt = this.sharedActors.has(actor) || this.byAccount.has(accountOf({ actor }));
    return perPerson && !isExempt ? { ...perPerson, actor } : undefined;
  }

  private ofRepository(repo: string): Budget[] {
    let found = this.byRepository.get(repo);
    if (!found) {
      const names = [repo, ...this.aliasesOf(repo)];
      found = this.patterns.filter(({ repos = '' }) => names.some((name) => matchesPattern(repos, name)));
      this.byRepository.set(repo, found);
    }
    return found;
  }
}
