import { Global, Module } from '@nestjs/common';
import { Books } from './books';
import { PlanController } from './plan.controller';
import { RepositoryController } from './repository.controller';
import { SavingsController } from './savings.controller';
import { TrialsController } from './trials.controller';

@Global()
@Module({
  controllers: [SavingsController, PlanController, RepositoryController, TrialsController],
  providers: [Books],
  exports: [Books],
})
export class SavingsModule {}
