import { Global, Module } from '@nestjs/common';
import { Books } from './books';
import { PlanController } from './plan.controller';
import { PullRequestsController } from './pull-requests.controller';
import { RepositoryController } from './repository.controller';
import { SavingsController } from './savings.controller';
import { TrialsController } from './trials.controller';

@Global()
@Module({
  controllers: [SavingsController, PlanController, RepositoryController, TrialsController, PullRequestsController],
  providers: [Books],
  exports: [Books],
})
export class SavingsModule {}
