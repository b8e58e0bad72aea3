import { runService } from '@economizer/runtime/service';
import { api } from './api.module';

runService('api', api);
