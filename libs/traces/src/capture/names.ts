import { trackedNames } from './checkout';

/** Words, with a few short numbers. A key, an address or a card's number that names a file has another shape. */
const fileName =
  /^(?=.{1,80}$)(?!.*(?:\p{L}{32}|[A-Z]{13}))(?:[\p{L}\p{M}_. +[\]-]*\d{1,4}(?!\d)){0,2}[\p{L}\p{M}_. +[\]-]*$/u;

/** The repository's own names: those that its checkout tracks or, with none at hand, those of paths seen to exist. */
export class RepositoryNames {
  private tracked?: ReadonlySet<string>;
  private isListed = false;
  private readonly seen = new Set<string>();

  constructor(private readonly root: string) {}

  has(name: string): boolean {
    return (this.listCheckout() ?? this.seen).has(name);
  }

  /** Whether this path, relative to the root, is not yet known. Always false where a checkout supplies the names. */
  lacks(path: string): boolean {
    return !this.listCheckout() && !this.seen.has(path);
  }

  seenToExist(path: string): void {
    if (!this.lacks(path)) return;
    const names = path.split('/');
    const fit = names.filter((name) => this.seen.has(name) || fileName.test(name));
    for (const name of fit) this.seen.add(name);
    // The whole path is then found with one look.
    if (fit.length === names.length) this.seen.add(path);
  }

  /** Lists the checkout once: when the first name is needed, or earlier if the caller has time to spare. */
  listCheckout(): ReadonlySet<string> | undefined {
    if (!this.isListed) this.tracked = trackedNames(this.root);
    this.isListed = true;
    return this.tracked;
  }
}
