import type { ReactNode } from "react";
import type { CellDetails } from "@/lib/api/schemas/performance";
import { ScrollArea } from "../ui/scroll-area";

interface Props {
  samples: CellDetails["samples"];
  names: [string, string];
  unit: string;
}

export function SampleTable({ samples, names, unit }: Props): ReactNode {
  if (samples.length === 0) return null;
  const rounds = samples.map((sample, index) => ({ ...sample, round: index + 1 }));
  return (
    <section className="space-y-2">
      <h2>Raw samples{unit && `, in ${unit}`}</h2>
      <ScrollArea label="Raw samples" className="box">
        <table className="grid-table whitespace-nowrap">
          <thead>
            <tr>
              <th scope="col">Round</th>
              {rounds.map(({ round }) => (
                <th key={round} scope="col">
                  {round}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(["against", "value"] as const).map((side, sideIndex) => (
              <tr key={side}>
                <th scope="row">{names[sideIndex]}</th>
                {rounds.map((sample) => (
                  <td key={sample.round}>{Number(sample[side].toPrecision(9))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollArea>
    </section>
  );
}
