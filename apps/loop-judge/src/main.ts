import { runService } from '@economizer/platform/service/service';
import { LoopJudgeModule } from './loop-judge.module';

runService('loop-judge', { modules: [LoopJudgeModule] });
