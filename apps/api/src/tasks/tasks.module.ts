import { Global, Module } from '@nestjs/common';
import { Tasks } from './tasks';
import { TasksController } from './tasks.controller';

@Global()
@Module({ controllers: [TasksController], providers: [Tasks], exports: [Tasks] })
export class TasksModule {}
