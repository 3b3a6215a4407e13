"use client";

import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { StudyView } from "@/lib/api/schemas/performance";
import { ApiForm } from "../ui/api-form";

interface Props {
  seriesId: number;
  study: object;
  submitLabel: string;
  /** Form fields whose values are version numbers. */
  children?: ReactNode;
}

export function StudyForm({ seriesId, study, submitLabel, children }: Props): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/studies", { series: seriesId })}
      extraBody={(fields) => ({
        ...study,
        ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, Number(value)])),
      })}
      submitLabel={submitLabel}
      nextHref={(responseBody) => getSeriesHref(seriesId, `performance/studies/${(responseBody as StudyView).id}`)}
      className="flex flex-wrap items-end gap-3"
    >
      {children}
    </ApiForm>
  );
}
