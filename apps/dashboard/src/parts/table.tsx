import type { ComponentProps, ReactNode } from 'react';
import type { CsvCell, CsvFilters } from '@economizer/format/csv';
import type { TextTable as Cells } from '@economizer/format/text-table';
import { Sentence } from './card';
import { DownloadCsv } from './download';
import { Pager, usePaging } from './pager';
import { TableCsv } from './table-csv';

export interface Column<Row> {
  head: ReactNode;
  cell: (row: Row) => ReactNode;
  /** For CSV, where the cell is rounded or holds more than its value. */
  value?: (row: Row) => CsvCell;
  /** Text: it takes the room and wraps. Number: aligned right. Actions: buttons, under no visible heading. */
  kind?: 'text' | 'number' | 'actions';
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  /** Needed where rows have buttons, so that an open dialog stays with its row when the list changes. */
  keyOf?: (row: Row) => string;
  empty?: ReactNode;
  /** For CSV, where `rows` are one page of them. */
  allRows?: () => Promise<readonly Row[]>;
  /** What the CSV names as its filters. By default those in the address, but for the filters on spend. */
  filters?: CsvFilters;
  /** A file that the server makes, in place of one from the columns. */
  csv?: ComponentProps<typeof DownloadCsv>;
}

export function Table<Row>({ label, rows, columns, keyOf, empty, allRows, filters, csv }: Props<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    <>
      {/* Focusable, so that a keyboard can scroll it sideways in a narrow window. */}
      <div className="table" role="group" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {shown.map(({ head, kind }, index) => (
                <th key={index} scope="col" className={kind}>
                  {kind === 'actions' ? <span className="unseen">{head}</span> : head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={keyOf?.(row) ?? place}>
                {shown.map(({ head, cell, kind }, index) => (
                  <td key={index} className={kind}>
                    {kind !== 'text' && kind !== 'actions' && <span className="head">{head}</span>}
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {csv ? (
        <DownloadCsv {...csv} />
      ) : (
        <TableCsv label={label} columns={shown} rows={allRows ?? (() => Promise.resolve(rows))} filters={filters} />
      )}
    </>
  );
}

type PagedProps<Row> = Omit<Props<Row>, 'allRows'> & { pageSize: number; pageParameter?: string };

/** Takes all the rows, and shows one page of them. */
export function PagedTable<Row>({ rows, pageSize, pageParameter, ...table }: PagedProps<Row>): ReactNode {
  const { offset, limit } = usePaging(pageSize, pageParameter);
  return (
    <>
      <Table {...table} rows={rows.slice(offset, offset + limit)} allRows={() => Promise.resolve(rows)} />
      <Pager offset={offset} limit={limit} total={rows.length} name={pageParameter} />
    </>
  );
}

/** Each row is a name, figures and a text. `first` draws the name. */
export function TextTable({
  title,
  header,
  rows,
  first = String,
  filters,
}: Cells & { first?: (name: string) => ReactNode; filters?: CsvFilters }): ReactNode {
  const columns = header.map((head, index): Column<string[]> => {
    if (index === 0) return { head, cell: ([name = '']) => first(name) };
    if (index < header.length - 1) return { head, kind: 'number', cell: (row) => row[index] };
    return { head, kind: 'text', cell: (row) => <Sentence text={row[index] ?? ''} /> };
  });
  return <Table label={title} rows={rows} columns={columns} filters={filters} />;
}
