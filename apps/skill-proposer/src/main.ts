import { runService } from '@economizer/platform/service/service';
import { SkillProposerModule } from './skill-proposer.module';

runService('skill-proposer', { modules: [SkillProposerModule] });
