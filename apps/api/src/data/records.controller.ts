import { Readable } from 'node:stream';
import { Controller, Inject, StreamableFile } from '@nestjs/common';
import { auditLog, exportData } from '@economizer/contracts/api/data';
import type { Answer } from '@economizer/contracts/api/route';
import { type OrganisationEvent, organisationStream } from '@economizer/contracts/organisation';
import { exportOf } from '@economizer/platform/archive/export';
import { Organisation } from '@economizer/runtime/organisation';
import { Platform } from '@economizer/platform/ports';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class RecordsController {
  constructor(
    @Inject(Platform) private readonly platform: Platform,
    @Inject(Organisation) private readonly organisation: Organisation,
  ) {}

  @Serves(exportData)
  async export(@Called() { grant }: Call<typeof exportData>): Promise<StreamableFile> {
    await this.organisation.append({ type: 'admin-acted', action: `GET ${exportData.path}`, input: {} }, grant.actor);
    return new StreamableFile(Readable.from(exportOf(this.platform), { objectMode: false }));
  }

  @Serves(auditLog)
  async audit(
    @Called() { query: { before = Infinity, limit } }: Call<typeof auditLog>,
  ): Promise<Answer<typeof auditLog>> {
    const { events } = this.platform;
    const last = Math.min(before - 1, await events.head(organisationStream));
    const read = await events.read<OrganisationEvent>(
      organisationStream,
      Math.max(0, last - limit),
      Math.min(limit, last),
    );
    return {
      entries: read.reverse().map(({ seq, at, actor = null, event }) => ({ seq, at, actor, ...entryOf(event) })),
    };
  }
}

function entryOf(event: OrganisationEvent): { action: string; detail: unknown } {
  if (event.type === 'admin-acted') return { action: event.action, detail: event.input };
  if (event.type === 'token-issued') return { action: event.type, detail: event.token };
  const { type: action, ...detail } = event;
  return { action, detail: 'policy' in detail ? { ...detail, policy: detail.policy.version } : detail };
}
