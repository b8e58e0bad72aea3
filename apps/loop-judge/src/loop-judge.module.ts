import { Module } from '@nestjs/common';
import { loopJudge } from '@economizer/loops/learner';
import { loopPrompt } from '@economizer/loops/prompt';
import { ModelsModule } from '@economizer/models/models.module';
import { LearnerModule } from '@economizer/runtime/projections/learner.module';

@Module({ imports: [LearnerModule.for(loopJudge), ModelsModule.working(loopPrompt)] })
export class LoopJudgeModule {}
