import { Module } from '@nestjs/common';
import { AlertSender } from './alert-sender';
import { AlertsController } from './alerts.controller';
import { BudgetMonitor } from './budget-monitor';
import { BudgetsController } from './budgets.controller';
import { Spending } from './spending';
import { Webhook } from './webhook';

@Module({
  controllers: [BudgetsController, AlertsController],
  providers: [Spending, BudgetMonitor, Webhook, AlertSender],
})
export class BudgetsModule {}
