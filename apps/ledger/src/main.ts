import { runService } from '@economizer/runtime/service';
import { LedgerModule } from './ledger.module';

runService('ledger', { modules: [LedgerModule] });
