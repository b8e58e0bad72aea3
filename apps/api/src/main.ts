import { setFlagsFromString } from 'node:v8';
import { runService } from '@economizer/runtime/service';
import { api } from './api.module';

// The api holds every repository's sections. Left to itself, V8 lets a report's garbage grow to several times their size.
setFlagsFromString('--heap-growing-percent=30');

runService('api', api);
