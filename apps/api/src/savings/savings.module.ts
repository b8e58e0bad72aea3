import { Global, Module } from '@nestjs/common';
import { Books } from './books';
import { RepositoryController } from './repository.controller';
import { SavingsController } from './savings.controller';
import { TrialsController } from './trials.controller';

@Global()
@Module({
  controllers: [SavingsController, RepositoryController, TrialsController],
  providers: [Books],
  exports: [Books],
})
export class SavingsModule {}
