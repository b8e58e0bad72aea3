import { Global, Module } from '@nestjs/common';
import { APP_FILTER, DiscoveryModule } from '@nestjs/core';
import type { ServiceDefinition } from '@economizer/runtime/service';
import { AccessModule } from './access/access.module';
import { Credentials } from './access/credentials';
import { AliasesController } from './admin/aliases.controller';
import { ConfigController } from './admin/config.controller';
import { Decisions } from './admin/decisions';
import { PauseController } from './admin/pause.controller';
import { RebuildController } from './admin/rebuild.controller';
import { SettingNotices } from './admin/setting-notices';
import { TokensController } from './admin/tokens.controller';
import { ConversationsModule } from './conversations/conversations.module';
import { BudgetsModule } from './budgets/budgets.module';
import { DataModule } from './data/data.module';
import { DashboardController } from './dashboard/dashboard.controller';
import { serveDashboard } from './dashboard/files';
import { OpenApiController } from './http/openapi.controller';
import { ProblemFilter } from './http/problem';
import { Batches } from './ingest/batches';
import { IngestController } from './ingest/ingest.controller';
import { JudgesModule } from './judges/judges.module';
import { Explanations } from './policy/explanations';
import { HistoryController } from './policy/history.controller';
import { Lookups } from './policy/lookups';
import { Policies } from './policy/policies';
import { PolicyController } from './policy/policy.controller';
import { Priors } from './policy/priors';
import { RollbackController } from './policy/rollback.controller';
import { Sections } from './policy/sections';
import { Versions } from './policy/versions';
import { RepositoriesController } from './repositories/repositories.controller';
import { SavingsModule } from './savings/savings.module';
import { SkillsModule } from './skills/skills.module';
import { TasksModule } from './tasks/tasks.module';
import { LogsController } from './telemetry/logs.controller';
import { speakOtlp } from './telemetry/otlp-http';
import { Senders } from './telemetry/senders';
import { ToolsController } from './tools/tools.controller';

const shared = [Sections, Priors, Policies, Explanations, Versions, Decisions];

/** What every feature of the api may inject. */
@Global()
@Module({
  imports: [DiscoveryModule],
  controllers: [
    PolicyController,
    HistoryController,
    IngestController,
    LogsController,
    TokensController,
    ConfigController,
    PauseController,
    AliasesController,
    RebuildController,
    RepositoriesController,
    RollbackController,
    ToolsController,
    DashboardController,
    OpenApiController,
  ],
  providers: [...shared, Lookups, SettingNotices, Batches, Senders, { provide: APP_FILTER, useClass: ProblemFilter }],
  exports: shared,
})
class ApiModule {}

export const api = {
  modules: [
    ApiModule,
    AccessModule,
    DataModule,
    SkillsModule,
    JudgesModule,
    SavingsModule,
    BudgetsModule,
    TasksModule,
    ConversationsModule,
  ],
  prepare(app) {
    // Bodies stay bytes until their sender is known, and a batch until it reaches the recorder.
    const fastify = app.getHttpAdapter().getInstance();
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    speakOtlp(fastify, app.get(Credentials));
    serveDashboard(fastify);
  },
} satisfies ServiceDefinition;
