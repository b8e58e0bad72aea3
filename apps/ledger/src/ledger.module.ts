import { Module } from '@nestjs/common';
import { ledger } from '@economizer/ledger/learner';
import { LearnerModule } from '@economizer/runtime/projections/learner.module';
import { ExperimentMonitor } from './experiment-monitor';

@Module({ imports: [LearnerModule.for(ledger)], providers: [ExperimentMonitor] })
export class LedgerModule {}
