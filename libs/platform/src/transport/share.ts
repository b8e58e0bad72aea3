/** Adapters write the repository ahead of the parts. A sender that does not has one share for all its repositories. */
const headBytes = 300;

/** The repository that a batch says it is for, without parsing it; empty where it does not say so early. */
export function claimedRepo(body: Uint8Array): string {
  return /"repo"\s*:\s*"([^"]*)"/.exec(Buffer.from(body.subarray(0, headBytes)).toString('latin1'))?.[1] ?? '';
}

/** Whose share a batch uses. With the actor in it, nobody can use up another's by naming their repository. */
export function shareOf(actor: string, body: Uint8Array): string {
  return `${actor} ${claimedRepo(body)}`;
}
