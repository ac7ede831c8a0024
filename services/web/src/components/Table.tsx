// A table that becomes a list of labelled values on a narrow screen.
import type { ComponentChildren } from "preact";
import { useVisibleItems } from "./basics.tsx";

export interface Column<Row> {
  title: string;
  /** On a narrow screen, a "name" or "text" cell has a line to itself. */
  kind?: "name" | "text" | "numeric" | "heat";
  render: (row: Row) => ComponentChildren;
}

interface TableProps<Row> {
  columns: Column<Row>[];
  rows: Row[];
  initialRowCount?: number;
  emptyText?: string;
}

export function Table<Row>({ columns, rows, initialRowCount = 50, emptyText }: TableProps<Row>) {
  const [visibleRows, moreButton] = useVisibleItems(rows, initialRowCount);
  if (rows.length === 0) return emptyText ? <p class="lead">{emptyText}</p> : null;
  return (
    <>
      <table class="stacking">
        <thead>
          <tr>
            {columns.map(({ title, kind }, index) => (
              <th key={index} scope="col" class={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {visibleRows.map((row, rowIndex) => (
            <tr key={rowIndex}>
              {columns.map(({ title, kind, render }, index) => (
                <td key={index} class={kind} data-label={title}>
                  {render(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {moreButton}
    </>
  );
}
