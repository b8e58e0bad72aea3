import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Prometheus metrics. Asking for a name again gives the same metric, since embedded services share a registry. */
export class Metrics {
  readonly registry = new Registry();

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  counter(name: string, help: string, labelNames: string[] = []): Counter {
    return this.once(name, () => new Counter({ name, help, labelNames, registers: [this.registry] }));
  }

  /** Counted by the recorder, and by the api for those that it turns away itself. */
  batches(): Counter {
    return this.counter('economizer_batches_total', 'Trace batches, by what became of them.', ['status']);
  }

  gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return this.once(name, () => new Gauge({ name, help, labelNames, registers: [this.registry] }));
  }

  histogram(name: string, help: string, buckets: number[]): Histogram {
    return this.once(name, () => new Histogram({ name, help, buckets, registers: [this.registry] }));
  }

  private once<Metric>(name: string, create: () => Metric): Metric {
    return (this.registry.getSingleMetric(name) as Metric | undefined) ?? create();
  }
}
