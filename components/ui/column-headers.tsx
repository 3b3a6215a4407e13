import type { ReactNode } from "react";

/** Keyed by index, since two columns (such as two versions) may have the same name. */
export function ColumnHeaders({ names, className }: { names: readonly string[]; className?: string }): ReactNode {
  return (
    <tr>
      {Array.from(names.entries(), ([index, name]) => (
        <th key={index} scope="col" className={className}>
          {name}
        </th>
      ))}
    </tr>
  );
}
