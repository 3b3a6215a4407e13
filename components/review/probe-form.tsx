"use client";

import type { ReactNode } from "react";
import { buildApiPath } from "@/lib/api/paths";
import { ApiForm } from "../ui/api-form";
import { FormField } from "../ui/form-controls";
import { Select } from "../ui/select";

export function ProbeForm({
  series,
  concern,
  modes,
}: {
  series: number;
  concern?: number;
  modes: string[];
}): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/probes", { series })}
      extraBody={() => ({ concern, replaces: false })}
      submitLabel="Run on every version"
      storageKey={`probe ${series} ${concern}`}
      className="flex flex-wrap items-end gap-3"
    >
      <FormField label="Script. Its output on the base is the expected output." className="w-full">
        <textarea name="source" required rows={6} spellCheck={false} className="field font-mono text-xs" />
      </FormField>
      <FormField label="File name: .sql, .spec or .sh">
        <input name="name" required placeholder="check.sql" className="field" />
      </FormField>
      <Select label="Mode" name="mode" emptyOptionLabel="Default build" options={modes.map((mode) => [mode, mode])} />
    </ApiForm>
  );
}
