import { runService } from '@economizer/runtime/service';
import { DetectorEvaluatorModule } from './detector-evaluator.module';

runService('detector-evaluator', { modules: [DetectorEvaluatorModule] });
