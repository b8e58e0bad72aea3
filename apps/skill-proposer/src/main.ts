import { runService } from '@economizer/runtime/service';
import { SkillProposerModule } from './skill-proposer.module';

runService('skill-proposer', { modules: [SkillProposerModule] });
