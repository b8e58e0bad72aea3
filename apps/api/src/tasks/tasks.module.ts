import { Global, Module } from '@nestjs/common';
import { Tasks } from './tasks';
import { TasksController } from './tasks.controller';
import { VoidController } from './void.controller';

@Global()
@Module({ controllers: [TasksController, VoidController], providers: [Tasks], exports: [Tasks] })
export class TasksModule {}
