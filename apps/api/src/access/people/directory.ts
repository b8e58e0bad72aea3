import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { hashOf } from '@economizer/contracts/hash';
import { Documents } from '@economizer/platform/ports';
import { peopleShelf } from '@economizer/platform/streams/shelves';
import type { Identity } from './provider';

/** The oldest of a person's former names give way. */
const mostNames = 12;

interface Person {
  actor: string;
  /** Hashes of the names that an admin may search for. */
  names: string[];
  signedInAt: number;
}

const hashOfName = (name: string): string => hashOf(name.normalize('NFC').toLowerCase());

/** The one link between people and their actors. An actor is random, so nobody can work it out from a name. */
@Injectable()
export class Directory {
  constructor(@Inject(Documents) private readonly documents: Documents) {}

  async known({ id }: Identity): Promise<string | undefined> {
    return (await this.documents.get<Person>(peopleShelf, id))?.value.actor;
  }

  /** The person's actor, which their first sign-in makes. */
  async admit(identity: Identity): Promise<string> {
    const fresh = `p-${randomBytes(8).toString('hex')}`;
    const stored = await this.documents.update<Person>(peopleShelf, identity.id, (person) => ({
      actor: person?.actor ?? fresh,
      names: [...new Set([...identity.names.map(hashOfName), ...(person?.names ?? [])])].slice(0, mostNames),
      signedInAt: Date.now(),
    }));
    return stored?.value.actor ?? fresh;
  }

  /** More than one where a name passed from one person to another. */
  async find(name: string): Promise<Person[]> {
    const wanted = hashOfName(name);
    const people = await this.documents.list<Person>(peopleShelf);
    return people.map(({ value }) => value).filter(({ names }) => names.includes(wanted));
  }

  /** Does nothing where the actor is no person's. The link stays if `first` fails, so that a second try finds it. */
  async forget(actor: string, first: () => Promise<unknown>): Promise<void> {
    const entry = (await this.documents.list<Person>(peopleShelf)).find(({ value }) => value.actor === actor);
    if (!entry) return;
    await first();
    await this.documents.remove(peopleShelf, entry.key);
  }
}
