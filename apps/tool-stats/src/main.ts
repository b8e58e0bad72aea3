import { runService } from '@economizer/platform/service/service';
import { ToolStatsModule } from './tool-stats.module';

runService('tool-stats', { modules: [ToolStatsModule] });
