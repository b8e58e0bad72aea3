import { runService } from '@economizer/runtime/service';
import { LoopJudgeModule } from './loop-judge.module';

runService('loop-judge', { modules: [LoopJudgeModule] });
