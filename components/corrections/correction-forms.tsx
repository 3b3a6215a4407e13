"use client";

import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, useState } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { PatchView, SeriesView } from "@/lib/api/schemas/series";
import { formatPatchName } from "@/lib/presentation/summaries";
import { ApiForm } from "../ui/api-form";
import { TextButton } from "../ui/form-controls";

type Props = Pick<ComponentProps<typeof ApiForm>, "submitLabel" | "children"> & {
  series: number;
  /** Merged with the form's fields into the request body. */
  correction: object;
};

export function CorrectionForm({ series, correction, ...formProps }: Props): ReactNode {
  const router = useRouter();
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/corrections", { series })}
      extraBody={() => correction}
      onSuccess={(responseBody) =>
        (responseBody as SeriesView).id !== series && router.push(getSeriesHref((responseBody as SeriesView).id))
      }
      className="flex flex-wrap items-end gap-3"
      {...formProps}
    />
  );
}

interface VersionPatchesFormProps {
  series: number;
  version: number;
  patches: PatchView[];
}

/** Reorders a version's patches, or marks them as side patches. */
export function VersionPatchesForm({ series, version, patches }: VersionPatchesFormProps): ReactNode {
  const [orderedPatches, setOrderedPatches] = useState(patches);
  const [selectedIds, setSelectedIds] = useState(new Set<number>());
  const swapWithNext = (index: number): void =>
    setOrderedPatches(orderedPatches.toSpliced(index, 2, ...orderedPatches.slice(index, index + 2).reverse()));
  const patchIds = orderedPatches.map(({ id }) => id);
  const sidePatchIds = selectedIds.size > 0 ? [...selectedIds] : patchIds;
  return (
    <>
      <ol className="space-y-1">
        {orderedPatches.map((patch, index) => (
          <li key={patch.id} className="flex items-baseline gap-3">
            <label className="grow wrap-anywhere">
              <input
                type="checkbox"
                checked={selectedIds.has(patch.id)}
                onChange={() => setSelectedIds(selectedIds.symmetricDifference(new Set([patch.id])))}
                className="mr-2"
              />
              {formatPatchName(patch)}
            </label>
            {index > 0 && (
              <TextButton
                label="Up"
                ariaLabel={`Move ${formatPatchName(patch)} up`}
                onClick={() => swapWithNext(index - 1)}
              />
            )}
          </li>
        ))}
      </ol>
      <div className="flex flex-wrap gap-3">
        {orderedPatches.some((patch, index) => patch.id !== patches[index]?.id) && (
          <CorrectionForm
            series={series}
            correction={{ kind: "order", version, patches: patchIds }}
            submitLabel="Save this order"
          />
        )}
        <CorrectionForm
          series={series}
          correction={{ kind: "side-patch", patches: sidePatchIds }}
          submitLabel={selectedIds.size > 0 ? "Mark selected as side patches" : "Not a version: mark as side patches"}
        />
      </div>
    </>
  );
}
