import { Module } from '@nestjs/common';
import { ModelsModule } from '@economizer/models/models.module';
import { JudgesModule } from '../judges/judges.module';
import { RelevanceJudge } from './relevance';
import { ResolveController } from './resolve.controller';
import { ToolsController } from './tools.controller';

@Module({
  imports: [ModelsModule, JudgesModule],
  controllers: [ToolsController, ResolveController],
  providers: [RelevanceJudge],
})
export class ToolsModule {}
