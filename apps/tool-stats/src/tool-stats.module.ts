import { Module } from '@nestjs/common';
import { LearnerModule } from '@economizer/runtime/projections/learner.module';
import { toolStats } from '@economizer/tools/learner';

@Module({ imports: [LearnerModule.for(toolStats)] })
export class ToolStatsModule {}
