import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { hashOf } from '@economizer/contracts/hash';
import { Documents } from '@economizer/platform/ports';
import { peopleCollection } from '@economizer/platform/streams/collections';
import { Names } from './names';
import type { Identity } from './provider';

/** Beyond this many, a person's oldest names are dropped. */
const maxNames = 12;

interface Person {
  actor: string;
  /** Hashes of the names that an admin may search for. */
  names: string[];
  signedInAt: number;
}

export const hashOfName = (name: string): string => hashOf(name.normalize('NFC').toLowerCase());

/** The one link between people and their actors. An actor is random, so nobody can work it out from a name. */
@Injectable()
export class Directory {
  constructor(
    @Inject(Documents) private readonly documents: Documents,
    @Inject(Names) private readonly names: Names,
  ) {}

  async known({ id }: Identity): Promise<string | undefined> {
    return (await this.documents.get<Person>(peopleCollection, id))?.value.actor;
  }

  /** The person's actor, which their first sign-in makes. */
  async admit(identity: Identity): Promise<string> {
    const fresh = `p-${randomBytes(8).toString('hex')}`;
    const stored = await this.documents.update<Person>(peopleCollection, identity.id, (person) => ({
      actor: person?.actor ?? fresh,
      names: [...new Set([...identity.names.map(hashOfName), ...(person?.names ?? [])])].slice(0, maxNames),
      signedInAt: Date.now(),
    }));
    const actor = stored?.value.actor ?? fresh;
    await this.names.remember(actor, identity.shownName);
    return actor;
  }

  /** More than one where a name passed from one person to another. */
  async find(name: string): Promise<Person[]> {
    const wanted = hashOfName(name);
    const people = await this.documents.list<Person>(peopleCollection);
    return people.map(({ value }) => value).filter(({ names }) => names.includes(wanted));
  }

  /** By `hashOfName`. A name that passed from one person to another is of the last to sign in. */
  async actorsByName(): Promise<Map<string, string>> {
    const people = (await this.documents.list<Person>(peopleCollection)).map(({ value }) => value);
    people.sort((a, b) => a.signedInAt - b.signedInAt);
    return new Map(people.flatMap(({ actor, names }) => names.map((name) => [name, actor])));
  }

  /**
   * Unlinks a person from their actor after running `first`. If that fails the link stays, so the call can be repeated.
   */
  async forget(actor: string, first: () => Promise<unknown>): Promise<void> {
    const entry = (await this.documents.list<Person>(peopleCollection)).find(({ value }) => value.actor === actor);
    if (!entry) return;
    await first();
    await this.names.forget(actor);
    await this.documents.remove(peopleCollection, entry.key);
  }
}
