// biome-ignore-all lint/suspicious/noArrayIndexKey: the texts never change
import type { ReactNode } from "react";
import { buildAlignedRows } from "./aligned-rows";

interface Props {
  title: string;
  names: [string, string];
  texts: [string, string];
}

export function SideBySideDiff({ title, names, texts }: Props): ReactNode {
  return (
    <section className="space-y-2">
      <h2>{title}</h2>
      <table className="box w-full table-fixed border-separate border-spacing-0 text-left">
        <thead className="bg-panel">
          <tr>
            {names.map((name, sideIndex) => (
              <th key={sideIndex} scope="col" className="px-3 py-2 font-medium">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-mono text-xs leading-5">
          {buildAlignedRows(...texts).map((row, rowIndex) => (
            <tr key={rowIndex}>
              {row.map((parts, sideIndex) => (
                <td
                  key={sideIndex}
                  className="whitespace-pre-wrap border-line px-3 align-top wrap-anywhere first:border-r"
                >
                  {parts.map(({ text, isChanged }, partIndex) => {
                    if (!isChanged) return text;
                    return sideIndex === 0 ? (
                      <del key={partIndex} className="bg-removed font-bold text-bad no-underline">
                        {text}
                      </del>
                    ) : (
                      <ins key={partIndex} className="bg-added font-bold text-good no-underline">
                        {text}
                      </ins>
                    );
                  })}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
