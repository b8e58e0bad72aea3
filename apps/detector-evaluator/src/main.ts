import { runService } from '@economizer/platform/service/service';
import { DetectorEvaluatorModule } from './detector-evaluator.module';

runService('detector-evaluator', { modules: [DetectorEvaluatorModule] });
