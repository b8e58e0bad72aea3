import { type DynamicModule, Module } from '@nestjs/common';
import type { ModelPrompt } from '@economizer/contracts/models';
import { ModelGateway } from './gateway';
import { ModelWorker, promptToken } from './worker';

@Module({})
class ModelQueueModule {}

@Module({ providers: [ModelGateway], exports: [ModelGateway] })
export class ModelsModule {
  /** Importing it makes a service answer the jobs of the prompt's purpose. */
  static working(prompt: ModelPrompt): DynamicModule {
    const providers = [{ provide: promptToken, useValue: prompt }, ModelWorker];
    return { module: ModelQueueModule, imports: [ModelsModule], providers };
  }
}
