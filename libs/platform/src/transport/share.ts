/** Adapters write the repository ahead of the parts. A sender that does not has one share for all its repositories. */
const headBytes = 300;

/** Whose share a batch uses, without parsing it. With the actor in it, nobody can use up another's by naming their repository. */
export function shareOf(actor: string, body: Uint8Array): string {
  const [, repo = ''] =
    /"repo"\s*:\s*"([^"]*)"/.exec(Buffer.from(body.subarray(0, headBytes)).toString('latin1')) ?? [];
  return `${actor} ${repo}`;
}
