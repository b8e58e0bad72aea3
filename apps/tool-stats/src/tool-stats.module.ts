import { Module } from '@nestjs/common';
import { LearnerModule } from '@economizer/platform/learning/learner.module';
import { toolStats } from '@economizer/tools/learner';

@Module({ imports: [LearnerModule.for(toolStats)] })
export class ToolStatsModule {}
