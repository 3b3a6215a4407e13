"use client";

import type { ReactNode } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { TrialView } from "@/lib/api/schemas/series";
import { ApiForm } from "../ui/api-form";
import { FormField } from "../ui/form-controls";
import { Select, type SelectOption } from "../ui/select";

interface Props {
  seriesId: number;
  version: number;
  /** One option per set of side patches sent together. Its value is the comma-separated patch IDs. */
  sidePatches: SelectOption[];
  branches: string[];
  modes: string[];
}

const splitListInput = (text: unknown): string[] => String(text ?? "").match(/[^\s,]+/g) ?? [];
const toSelectOptions = (names: string[]): SelectOption[] => names.map((name) => [name, name]);

export function TrialForm({ seriesId, version, sidePatches, branches, modes }: Props): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/trials", { series: seriesId })}
      extraBody={(fields) => ({
        version,
        sidePatches: splitListInput(fields.sidePatches).map(Number),
        allSuites: Boolean(fields.allSuites),
        only: splitListInput(fields.only),
      })}
      submitLabel="Start trial"
      nextHref={(trial) => getSeriesHref(seriesId, `trials/${(trial as TrialView).id}`)}
      className="flex flex-wrap items-end gap-3"
    >
      <Select label="Side patch on top" name="sidePatches" emptyOptionLabel="None" options={sidePatches} />
      <FormField label="Prerequisite series">
        <input name="on" placeholder="Series ID or Message-ID" className="field" />
      </FormField>
      <Select label="Branch" name="branch" emptyOptionLabel="Default" options={toSelectOptions(branches)} />
      <Select label="Mode" name="mode" emptyOptionLabel="None" options={toSelectOptions(modes)} />
      <Select label="Suites" name="allSuites" emptyOptionLabel="Related to the change" options={[["all", "All"]]} />
      <FormField label="Or only these suites or tests">
        <input name="only" placeholder="suite, suite/test" className="field" />
      </FormField>
    </ApiForm>
  );
}
