import 'reflect-metadata';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MessagePattern } from '@nestjs/microservices';
import { adminGrant } from '@economizer/contracts/access';
import { MemoryTraceQueue } from '../embedded/queue';
import type { Delivery } from '../ports';
import { TraceTransport } from './trace-transport';

@Controller()
class Recorder {
  @MessagePattern('traces')
  async receive({ body }: Delivery) {
    if (body.length === 0) throw new Error('The store failed.');
    return { status: 'stored', head: body.length };
  }
}

@Module({ controllers: [Recorder] })
class RecorderModule {}

it("gives the queue a Nest handler's receipt, and its failure as a failure", async () => {
  const queue = new MemoryTraceQueue();
  const app = await NestFactory.createMicroservice(RecorderModule, {
    strategy: new TraceTransport(queue),
    logger: false,
  });
  await app.listen();
  const results = await Promise.allSettled(
    ['abc', ''].map((body) => queue.submit(Buffer.from(body), adminGrant, 60_000)),
  );
  await app.close();
  expect(results).toMatchObject([{ value: { status: 'stored', head: 3 } }, { status: 'rejected' }]);
});
