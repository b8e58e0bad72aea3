/** Who has shown something: nobody (`null`), one untrusted actor (its id), or enough actors to rely on (`true`). */
export type Corroboration = null | string | true;

/** One trusted actor is enough, and so are any two. */
export function corroborate(
  corroboration: Corroboration,
  { actor, trusted }: { actor: string; trusted: boolean },
): Corroboration {
  return trusted || (corroboration !== null && corroboration !== actor) ? true : actor;
}

export function mergeCorroboration(one: Corroboration, other: Corroboration): Corroboration {
  return one === null || other === null || one === other ? (one ?? other) : true;
}
