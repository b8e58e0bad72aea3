import { Module } from '@nestjs/common';
import { TraceQueue } from '@economizer/platform/ports';
import type { ServiceDefinition } from '@economizer/platform/service/service';
import { TraceTransport } from '@economizer/platform/transport/trace-transport';
import { Adoption } from './adoption/adoption';
import { SharedSkillAdoption } from './adoption/shared-skills';
import { IntakeController } from './intake/intake.controller';
import { Lanes } from './intake/lanes';
import { Parking } from './intake/parking';
import { Recording } from './tasks/recording';
import { Upkeep } from './tasks/upkeep';
import { Verdicts } from './tasks/verdicts';

@Module({
  controllers: [IntakeController],
  providers: [Lanes, Parking, Recording, Verdicts, Upkeep, Adoption, SharedSkillAdoption],
})
class RecorderModule {}

export const recorder = {
  modules: [RecorderModule],
  prepare(app) {
    const strategy = new TraceTransport(app.get(TraceQueue));
    app.connectMicroservice({ strategy });
  },
} satisfies ServiceDefinition;
