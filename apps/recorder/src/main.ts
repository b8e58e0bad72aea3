import { runService } from '@economizer/platform/service/service';
import { recorder } from './recorder.module';

runService('recorder', recorder);
