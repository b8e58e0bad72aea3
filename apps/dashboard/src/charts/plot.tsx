import type { ReactNode } from 'react';
import { Area, Bar, CartesianGrid, ComposedChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { ChartProps } from './chart';

const axis = { axisLine: false, tickLine: false, tick: { fill: 'var(--quiet)', fontSize: 12 } };
const tooltip = { background: 'var(--surface)', border: '1px solid var(--line)', borderRadius: 8, fontSize: 13 };

export default function Plot<Point>(props: ChartProps<Point>): ReactNode {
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
        itemStyle={{ color: 'var(--text)', padding: 0 }}
        cursor={{ stroke: 'var(--quiet)' }}
        labelFormatter={(value) => xTitle(String(value as string | number))}
        formatter={(value) => format(Number(value))}
      />
      {series.map(({ name, colour }, index) => {
        const fill = `var(--chart-${colour})`;
        const shared = { name, fill, dataKey: `values.${index}`, isAnimationActive: false };
        return shape === 'bars' ? (
          <Bar key={name} {...shared} stackId="all" maxBarSize={36} />
        ) : (
          <Area key={name} {...shared} stroke={fill} strokeWidth={2} fillOpacity={0.12} />
        );
      })}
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
