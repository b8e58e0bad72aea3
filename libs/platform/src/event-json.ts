import type { Digest } from '@economizer/contracts/digest';

// Nine tenths of a digest are its turns and its steps, and most learners read only one of them. So each list stands on a
// line of its own, to be parsed at its first use. To any other parser the text is ordinary JSON.

export function jsonOfEvent(event: unknown): string {
  const { digest, ...others } = event as { digest?: Partial<Digest> };
  if (!digest?.id || !digest.turns || !digest.steps) return JSON.stringify(event);
  const { turns, steps, ...rest } = digest;
  const opening = JSON.stringify({ ...others, digest: rest }).slice(0, -2);
  return [opening, ',"turns":', JSON.stringify(turns), ',"steps":', JSON.stringify(steps), '}}'].join('\n');
}

export function eventOfJson(json: string): unknown {
  const [opening, , turns, , steps] = json.split('\n');
  if (opening === undefined || steps === undefined) return JSON.parse(json);
  const event = JSON.parse(`${opening}}}`) as { digest: Digest };
  Object.defineProperty(event.digest, lists, { value: { turns, steps } });
  Object.defineProperties(event.digest, getters);
  return event;
}

const lists = Symbol('each as JSON, until its first use');

/** Shared by all digests: V8 keeps a getter in the old generation, and with it whatever it closes over. */
const getters = { turns: getterOf('turns'), steps: getterOf('steps') };

function getterOf(name: string): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: { [lists]: Record<string, unknown> }): unknown {
      const list = this[lists][name];
      return typeof list === 'string' ? (this[lists][name] = JSON.parse(list) as unknown) : list;
    },
  };
}
