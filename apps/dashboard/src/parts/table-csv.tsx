import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useLocation } from 'react-router';
import { type CsvCell, type CsvFilters, csvOf } from '@economizer/format/csv';
import { spendFilters } from './address';
import { DownloadCsv } from './download';
import type { Column } from './table';

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: () => Promise<readonly Row[]>;
  filters?: CsvFilters;
}

/** They choose a page of the rows, and the file has all. */
const isPaging = (name: string): boolean => /page$|^before$/i.test(name);

/** A cell without a `value` is saved as it reads. To be read it must be drawn, which is done out of sight. */
export function TableCsv<Row>({ label, columns, rows, filters }: Props<Row>): ReactNode {
  const { pathname, search } = useLocation();
  const [drawn, setDrawn] = useState<readonly Row[]>();
  const sheet = useRef<HTMLDivElement>(null);
  const saved = columns.filter(({ kind }) => kind !== 'actions');

  const csv = async (): Promise<string> => {
    const all = await rows();
    flushSync(() => setDrawn(all));
    const [header = [], ...texts] = Array.from(sheet.current?.children ?? [], ({ children }) =>
      Array.from(children, (cell) => (cell as HTMLElement).innerText.replace(/\s+/g, ' ').trim()),
    );
    setDrawn(undefined);
    const cells = all.map((row, place) =>
      saved.map(({ value, kind }, index): CsvCell => {
        const text = texts[place]?.[index] ?? '';
        if (value) return value(row);
        return kind === 'number' && /^-?[\d,]+(\.\d+)?$/.test(text) ? { digits: text.replaceAll(',', '') } : text;
      }),
    );
    const inAddress = [...new URLSearchParams(search)].filter(
      ([name]) => !isPaging(name) && !spendFilters.includes(name),
    );
    return csvOf(header, cells, filters ?? { view: pathname, ...Object.fromEntries(inAddress) });
  };

  const line = (content: (column: Column<Row>) => ReactNode, key: number): ReactNode => (
    <div key={key}>
      {saved.map((column, index) => (
        <div key={index}>{content(column)}</div>
      ))}
    </div>
  );
  return (
    <>
      <DownloadCsv name={label} csv={csv} />
      {drawn && (
        <div className="unseen" aria-hidden ref={sheet}>
          {line(({ head }) => head, -1)}
          {drawn.map((row, place) => line(({ cell, value }) => !value && cell(row), place))}
        </div>
      )}
    </>
  );
}
