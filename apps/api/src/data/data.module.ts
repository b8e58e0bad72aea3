import { Module } from '@nestjs/common';
import { ErasureController } from './erasure.controller';
import { ParkedController } from './parked.controller';
import { RecordsController } from './records.controller';

@Module({ controllers: [ErasureController, ParkedController, RecordsController] })
export class DataModule {}
