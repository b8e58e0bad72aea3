import { Module } from '@nestjs/common';
import { ModelsModule } from '@economizer/models/models.module';
import { LearnerModule } from '@economizer/runtime/projections/learner.module';
import { proposerPrompt } from '@economizer/skills/model/prompt';
import { skillProposer } from '@economizer/skills/proposer';

@Module({ imports: [LearnerModule.for(skillProposer), ModelsModule.working(proposerPrompt)] })
export class SkillProposerModule {}
