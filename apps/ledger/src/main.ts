import { runService } from '@economizer/platform/service/service';
import { LedgerModule } from './ledger.module';

runService('ledger', { modules: [LedgerModule] });
