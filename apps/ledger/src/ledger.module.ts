import { Module } from '@nestjs/common';
import { ledger } from '@economizer/ledger/learner';
import { LearnerModule } from '@economizer/platform/learning/learner.module';
import { Referee } from './referee';

@Module({ imports: [LearnerModule.for(ledger)], providers: [Referee] })
export class LedgerModule {}
