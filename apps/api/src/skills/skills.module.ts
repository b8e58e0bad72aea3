import { Module } from '@nestjs/common';
import { SharedSkills } from './shared-skills';
import { SharedSkillsController } from './shared-skills.controller';
import { SkillsController } from './skills.controller';

@Module({ controllers: [SkillsController, SharedSkillsController], providers: [SharedSkills] })
export class SkillsModule {}
