import type { ReactNode } from 'react';
import { Area, Bar, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';

interface Series<Point> {
  name: string;
  /** Null leaves a gap: unknown is not zero. */
  value: (point: Point) => number | null;
  colour: 'main' | 'muted' | 'bad';
  /** Single points over an area, which the tooltip leaves to its title. */
  isDots?: boolean;
}

/** Upright lines of one kind, too many to label. The legend names them. */
interface Lines {
  name: string;
  style: keyof typeof lineStyles;
  at: number[];
}

const lineStyles = {
  dashed: { stroke: 'var(--text)', strokeDasharray: '4 3' },
  band: { stroke: 'var(--chart-muted)', strokeWidth: 5, strokeOpacity: 0.55 },
};

interface ChartProps<Point> {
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
  lines?: Lines[];
}

const axis = { axisLine: false, tickLine: false, tick: { fill: 'var(--quiet)', fontSize: 12 } };
const tooltip = { background: 'var(--surface)', border: '1px solid var(--line)', borderRadius: 8, fontSize: 13 };

function Plot<Point>(props: ChartProps<Point>): ReactNode {
  const { label, shape, points, x, xTick = String, xTitle, series, format, yTick, wholeNumbers, marks = [] } = props;
  const data = points.map((point) => ({ x: x(point), values: series.map(({ value }) => value(point)) }));
  const scale = shape === 'area' ? ({ type: 'number', domain: [0, 'dataMax'], allowDecimals: false } as const) : {};
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={data}
      aria-label={label}
      stackOffset="sign"
      margin={{ top: 18, right: 12 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="x" {...axis} {...scale} minTickGap={28} tickFormatter={(value) => xTick(String(value))} />
      <YAxis {...axis} width={52} allowDecimals={!wholeNumbers} tickFormatter={yTick} />
      <Tooltip
        isAnimationActive={false}
        contentStyle={tooltip}
        labelStyle={{ maxWidth: 320, whiteSpace: 'normal' }}
        itemStyle={{ color: 'var(--text)', padding: 0 }}
        cursor={{ stroke: 'var(--quiet)' }}
        labelFormatter={(value) => xTitle(String(value as string | number))}
        formatter={(value) => format(Number(value))}
      />
      {series.map(({ name, colour, isDots }, index) => {
        const fill = `var(--chart-${colour})`;
        const shared = { name, fill, dataKey: `values.${index}`, isAnimationActive: false };
        if (isDots) return <Line key={name} {...shared} stroke="none" dot={{ r: 4 }} tooltipType="none" />;
        return shape === 'bars' ? (
          <Bar key={name} {...shared} stackId="all" maxBarSize={36} />
        ) : (
          <Area key={name} {...shared} stroke={fill} strokeWidth={2} fillOpacity={0.12} />
        );
      })}
      {props.lines?.flatMap(({ name, style, at }) =>
        at.map((x) => <ReferenceLine key={`${name} ${x}`} x={x} {...lineStyles[style]} />),
      )}
      {marks.map((mark) => (
        <ReferenceLine
          key={`${mark.label} ${mark.x}`}
          x={mark.x}
          stroke="var(--text)"
          strokeDasharray="4 3"
          label={{ value: mark.label, position: 'top', fill: 'var(--text)', fontSize: 12 }}
        />
      ))}
    </ComposedChart>
  );
}

export function Chart<Point>(props: ChartProps<Point>): ReactNode {
  return (
    <figure className="chart">
      <div className="plot">
        <Plot {...props} />
      </div>
      <figcaption className="legend">
        {props.series.map(({ name, colour }) => (
          <span key={name}>
            <i style={{ background: `var(--chart-${colour})` }} />
            {name}
          </span>
        ))}
        {props.lines?.map(({ name, style }) => (
          <span key={name}>
            <svg width="12" height="12" aria-hidden>
              <line x1="4" x2="4" y2="12" {...lineStyles[style]} />
            </svg>
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
