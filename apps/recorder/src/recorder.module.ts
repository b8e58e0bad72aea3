import { Module } from '@nestjs/common';
import { TraceQueue } from '@economizer/platform/ports';
import type { ServiceDefinition } from '@economizer/runtime/service';
import { TraceTransport } from '@economizer/platform/transport/trace-transport';
import { Adoption } from './adoption/adoption';
import { PriceRefresh } from './adoption/price-refresh';
import { PriceAdoption } from './adoption/prices';
import { SharedSkillAdoption } from './adoption/shared-skills';
import { IntakeController } from './intake/intake.controller';
import { BatchWriter } from './intake/batch-writer';
import { Parking } from './intake/parking';
import { Recording } from './tasks/recording';
import { Maintenance } from './tasks/maintenance';
import { Moves } from './tasks/moves';
import { Outcomes } from './tasks/outcomes';
import { Runaways } from './tasks/runaways';
import { Overlaps } from './telemetry/overlaps';

@Module({
  controllers: [IntakeController],
  providers: [
    BatchWriter,
    Parking,
    Recording,
    Overlaps,
    Outcomes,
    Runaways,
    Maintenance,
    Moves,
    Adoption,
    SharedSkillAdoption,
    PriceAdoption,
    PriceRefresh,
  ],
})
class RecorderModule {}

export const recorder = {
  modules: [RecorderModule],
  prepare(app) {
    const strategy = new TraceTransport(app.get(TraceQueue));
    app.connectMicroservice({ strategy });
  },
} satisfies ServiceDefinition;
