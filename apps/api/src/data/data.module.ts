import { Module } from '@nestjs/common';
import { ErasureController } from './erasure.controller';
import { Erasures } from './erasures';
import { ParkedController } from './parked.controller';
import { RecordsController } from './records.controller';

@Module({ controllers: [ErasureController, ParkedController, RecordsController], providers: [Erasures] })
export class DataModule {}
