import { Module } from '@nestjs/common';
import { LearnerModule } from '@economizer/runtime/projections/learner.module';
import { detectorEvaluator } from '@economizer/skills/evaluator';

@Module({ imports: [LearnerModule.for(detectorEvaluator)] })
export class DetectorEvaluatorModule {}
