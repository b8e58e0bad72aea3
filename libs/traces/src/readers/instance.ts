/** The name of a SWE-bench task, `owner__name-number`, with anything after the number. */
const instanceName = /^([A-Za-z\d][\w.-]{0,60}?)__([\w.-]{1,100}?)-(\d{1,9})(?=$|[._]|-\D)/;

export interface Instance {
  repo: string;
  number: number;
}

export function instanceOf(name: string | undefined): Instance | undefined {
  const [, owner, repo, number] = instanceName.exec(name ?? '') ?? [];
  return number === undefined
    ? undefined
    : { repo: `github.com/${owner ?? ''}/${repo ?? ''}`.toLowerCase(), number: Number(number) };
}
