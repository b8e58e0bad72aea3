import { Module } from '@nestjs/common';
import { ModelsModule } from '@economizer/models/models.module';
import { LoopsController } from './loops.controller';
import { NatsRequests } from './nats-requests';
import { Verdicts } from './verdicts';

@Module({
  imports: [ModelsModule],
  controllers: [LoopsController],
  providers: [NatsRequests, Verdicts],
  exports: [NatsRequests],
})
export class JudgesModule {}
