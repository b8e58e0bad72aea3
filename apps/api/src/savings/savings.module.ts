import { Global, Module } from '@nestjs/common';
import { BillController } from './bill.controller';
import { Books } from './books';
import { PlanController } from './plan.controller';
import { PullRequestsController } from './pull-requests.controller';
import { RepositoryController } from './repository.controller';
import { SavingsController } from './savings.controller';
import { Summaries } from './summaries';
import { TotalsController } from './totals.controller';
import { TrialsController } from './trials.controller';

@Global()
@Module({
  controllers: [
    BillController,
    SavingsController,
    TotalsController,
    PlanController,
    RepositoryController,
    TrialsController,
    PullRequestsController,
  ],
  providers: [Books, Summaries],
  exports: [Books],
})
export class SavingsModule {}
