import { type DynamicModule, Module } from '@nestjs/common';
import type { Learner } from '@economizer/contracts/learner';
import { LearnerRunner, learnerToken } from './runner';

/** Importing it makes a service run the learner. */
@Module({})
export class LearnerModule {
  static for(learner: Learner): DynamicModule {
    return { module: LearnerModule, providers: [{ provide: learnerToken, useValue: learner }, LearnerRunner] };
  }
}
