import type { ReactNode } from "react";
import { getSeriesListUrl } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { SeriesView } from "@/lib/api/schemas/series";
import { formatSearchTerm } from "@/lib/presentation/series-list";
import { ApiForm } from "../ui/api-form";
import { InlineInputForm } from "../ui/inline-input-form";
import { Link } from "../ui/link";

interface Props {
  series: SeriesView;
  /** The current user's ID, or null if the caller is not allowed to review. */
  reviewerId: string | null;
  /** Null if the caller is not signed in. */
  isSubscribed: boolean | null;
}

/** Shows the labels and assigned reviewers of a series, with the triage actions. */
export function TriageBar({ series, reviewerId, isSubscribed }: Props): ReactNode {
  const { id, labels, reviewers, closed, versions } = series;
  const renderToggle = (
    name: "reviewers" | "subscribers",
    isEnabled: boolean,
    [enableLabel, disableLabel]: [string, string],
  ): ReactNode => (
    <ApiForm
      path={buildApiPath(`${isEnabled ? "DELETE" : "POST"} /series/{series}/${name}`, { series: id })}
      method={isEnabled ? "DELETE" : "POST"}
      submitLabel={isEnabled ? disableLabel : enableLabel}
      hasTextButton
    />
  );
  return (
    <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1 empty:hidden">
      {labels.map((label) => (
        <div key={label} className="tag flex items-baseline gap-2 text-sm">
          <Link href={getSeriesListUrl({ search: formatSearchTerm("label", label) })} className="text-ink">
            {label}
          </Link>
          {reviewerId && (
            <ApiForm
              path={buildApiPath("DELETE /series/{series}/labels/{label}", { series: id, label })}
              method="DELETE"
              submitLabel="×"
              submitAriaLabel={`Remove label ${label}`}
              hasTextButton
            />
          )}
        </div>
      ))}
      {reviewers.length > 0 && <span>Assigned to {reviewers.map(({ name }) => name).join(", ")}</span>}
      {reviewerId && (
        <InlineInputForm
          label="Add a label"
          field={["name", "Label"]}
          path={buildApiPath("POST /series/{series}/labels", { series: id })}
          submitLabel="Add"
        />
      )}
      {reviewerId &&
        renderToggle(
          "reviewers",
          reviewers.some((reviewer) => reviewer.id === reviewerId),
          ["Assign to me", "Unassign me"],
        )}
      {reviewerId && closed && (
        <ApiForm
          path={buildApiPath("DELETE /series/{series}/closed", { series: id })}
          method="DELETE"
          submitLabel="Reopen"
          hasTextButton
        />
      )}
      {reviewerId && !closed && versions.length > 0 && (
        <InlineInputForm
          label="Close the series"
          field={["reason", "Reason (optional)"]}
          isOptional
          path={buildApiPath("POST /series/{series}/closed", { series: id })}
          submitLabel="Close it"
        />
      )}
      {isSubscribed !== null && renderToggle("subscribers", isSubscribed, ["Subscribe", "Unsubscribe"])}
    </div>
  );
}
