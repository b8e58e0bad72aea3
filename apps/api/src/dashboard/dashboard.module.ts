import { Module } from '@nestjs/common';
import { DashboardController } from './dashboard.controller';
import { Sessions } from './sessions';

@Module({ controllers: [DashboardController], providers: [Sessions], exports: [Sessions] })
export class DashboardModule {}
