import { runService } from '@economizer/runtime/service';
import { recorder } from './recorder.module';

runService('recorder', recorder);
