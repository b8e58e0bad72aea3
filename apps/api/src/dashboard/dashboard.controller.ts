import { Controller, Inject } from '@nestjs/common';
import { createSignInCode, describeDashboard, endSession, startSession } from '@economizer/contracts/api/dashboard';
import type { Answer } from '@economizer/contracts/api/route';
import { Config } from '@economizer/platform/service/config';
import { lineageOf } from '../access/lineage';
import { Provider } from '../access/people/provider';
import { Sessions } from '../access/sessions';
import { type Call, Called, Serves } from '../http/serves';

@Controller()
export class DashboardController {
  constructor(
    @Inject(Sessions) private readonly sessions: Sessions,
    @Inject(Provider) private readonly provider: Provider,
    @Inject(Config) private readonly config: Config,
  ) {}

  @Serves(describeDashboard)
  describe(): Answer<typeof describeDashboard> {
    return { synthetic: this.config.values.ECONOMIZER_SYNTHETIC, signInUrl: this.provider.signInUrl };
  }

  @Serves(createSignInCode, { selfAudited: true })
  async code(@Called() { principal }: Call<typeof createSignInCode>): Promise<Answer<typeof createSignInCode>> {
    return { code: await this.sessions.codeFor({ grant: principal.grant, issuers: lineageOf(principal) }) };
  }

  @Serves(startSession)
  start(@Called() { body }: Call<typeof startSession>): Promise<Answer<typeof startSession>> {
    return this.sessions.start(body.code);
  }

  @Serves(endSession)
  async end(@Called() { principal }: Call<typeof endSession>): Promise<Answer<typeof endSession>> {
    return { revoked: await this.sessions.end(principal) };
  }
}
