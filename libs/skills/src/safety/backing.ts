/** Who stands behind something: nobody yet, one untrusted actor, or enough (`true`). */
export type Backing = null | string | true;

/** One trusted actor is enough, and so are any two. */
export function backedBy(backing: Backing, { actor, trusted }: { actor: string; trusted: boolean }): Backing {
  return trusted || (backing !== null && backing !== actor) ? true : actor;
}

export function jointBacking(one: Backing, other: Backing): Backing {
  return one === null || other === null || one === other ? (one ?? other) : true;
}
