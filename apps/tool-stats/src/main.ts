import { runService } from '@economizer/runtime/service';
import { ToolStatsModule } from './tool-stats.module';

runService('tool-stats', { modules: [ToolStatsModule] });
