import { runService } from '@economizer/platform/service/service';
import { api } from './api.module';

runService('api', api);
