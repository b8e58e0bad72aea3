import { lazy, type ReactNode, Suspense } from 'react';
import { Waiting } from '../server/loaded';

export interface Series<Point> {
  name: string;
  /** Null leaves a gap: unknown is not zero. */
  value: (point: Point) => number | null;
  colour: 'main' | 'muted' | 'bad';
}

export interface ChartProps<Point> {
  label: string;
  /** Bars are stacked. */
  shape: 'bars' | 'area';
  points: readonly Point[];
  /** Numbers make a true scale; text makes a step for each point. */
  x: (point: Point) => number | string;
  xTick?: (x: string) => string;
  xTitle: (x: string) => string;
  series: Series<Point>[];
  format: (value: number) => string;
  yTick: (value: number) => string;
  wholeNumbers?: boolean;
  marks?: { x: number; label: string }[];
}

// The chart library is half of all the script, and a page's figures need not wait for it.
const Plot = lazy(() => import('./plot')) as <Point>(props: ChartProps<Point>) => ReactNode;

export function Chart<Point>(props: ChartProps<Point>): ReactNode {
  return (
    <figure className="chart">
      <div className="plot">
        <Suspense fallback={<Waiting />}>
          <Plot {...props} />
        </Suspense>
      </div>
      <figcaption className="legend">
        {props.series.map(({ name, colour }) => (
          <span key={name}>
            <i style={{ background: `var(--chart-${colour})` }} />
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
