/** Adapters put `repo` at the start of a batch. A sender that does not gets one quota for all its repositories. */
const headBytes = 300;

/** The repository that a batch says it is for, without parsing it; empty where it does not say so early. */
export function claimedRepo(body: Uint8Array): string {
  return /"repo"\s*:\s*"([^"]*)"/.exec(Buffer.from(body.subarray(0, headBytes)).toString('latin1'))?.[1] ?? '';
}

/** The key includes the actor, so nobody can use up another's quota by naming their repository. */
export function quotaKeyOf(actor: string, body: Uint8Array): string {
  return `${actor} ${claimedRepo(body)}`;
}
