import type { ReactNode } from "react";
import { buildApiPath } from "@/lib/api/paths";
import type { RunOutline } from "@/lib/api/schemas/runs";
import { ApiForm } from "../ui/api-form";

export function RunActionButton({ run: { id, state } }: { run: RunOutline }): ReactNode {
  const [action, label] =
    state === "done" || state === "error" ? (["again", "Run again"] as const) : (["cancel", "Cancel"] as const);
  return <ApiForm key={action} path={buildApiPath(`POST /runs/{run}/${action}`, { run: id })} submitLabel={label} />;
}
