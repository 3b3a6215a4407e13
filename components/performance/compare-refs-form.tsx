"use client";

import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { SeriesView } from "@/lib/api/schemas/series";
import { ApiForm } from "../ui/api-form";
import { FormField } from "../ui/form-controls";

export function CompareRefsForm({ project, branch }: { project: string; branch: string }): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /projects/{project}/comparisons", { project })}
      extraBody={({ refs }) => ({ refs: String(refs ?? "").match(/\S+/g) ?? [] })}
      submitLabel="Compare"
      nextHref={(series) => getSeriesHref((series as SeriesView).id, "performance")}
      className="flex flex-wrap items-end gap-3"
    >
      <FormField label="Base">
        <input name="base" defaultValue={branch} required className="field" />
      </FormField>
      <FormField label="Branches, tags or commits" className="grow">
        <input name="refs" required className="field" />
      </FormField>
    </ApiForm>
  );
}
