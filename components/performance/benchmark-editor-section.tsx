import type { ComponentProps, ReactNode } from "react";
import { ApiForm } from "../ui/api-form";
import { BenchmarkEditor } from "./benchmark-editor";
import { buildBenchmarkPaths } from "./benchmark-paths";

export function BenchmarkEditorSection({
  note,
  ...editorProps
}: ComponentProps<typeof BenchmarkEditor> & { note?: string }): ReactNode {
  const { owner, replaces, backHref } = editorProps;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h2>{replaces ? `Edit “${replaces}”` : "New benchmark"}</h2>
        {replaces && (
          <ApiForm
            path={buildBenchmarkPaths(owner, replaces).removePath}
            method="DELETE"
            submitLabel="Remove"
            confirmMessage="Remove this benchmark and its definition?"
            nextHref={backHref}
          />
        )}
      </div>
      {note && <p className="text-muted">{note}</p>}
      <BenchmarkEditor {...editorProps} />
    </>
  );
}
