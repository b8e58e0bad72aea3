import { Module } from '@nestjs/common';
import { ModelsModule } from '@economizer/models/models.module';
import { LoopsController } from './loops.controller';
import { NatsRequests } from './nats-requests';
import { ResolveController } from './resolve.controller';
import { Verdicts } from './verdicts';

@Module({
  imports: [ModelsModule],
  controllers: [LoopsController, ResolveController],
  providers: [NatsRequests, Verdicts],
})
export class JudgesModule {}
