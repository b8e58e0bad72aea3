import { type DynamicModule, Module } from '@nestjs/common';
import type { Learner } from '@economizer/contracts/learner';
import { LearnerRunner, theLearner } from './runner';

/** Importing it makes a service run the learner. */
@Module({})
export class LearnerModule {
  static for(learner: Learner): DynamicModule {
    return { module: LearnerModule, providers: [{ provide: theLearner, useValue: learner }, LearnerRunner] };
  }
}
