import type { SeriesView, VersionView } from "@/lib/api/schemas/series";
import { formatVersionName } from "@/lib/presentation/summaries";
import { AppError } from "@/lib/util/app-error";

export const VERSION_ARGUMENT_HELP = "a version number, or a label such as v3";

/** Defaults to the newest version. If two versions have the same label, returns the later one. */
export function resolveVersionArgument({ versions }: SeriesView, argument = String(versions.length)): VersionView {
  const lowerCaseLabel = argument.toLowerCase();
  const version = /^\d+$/.test(argument)
    ? versions[Number(argument) - 1]
    : (versions.findLast(({ label }) => label === lowerCaseLabel) ??
      versions.find((candidate) => [`(${lowerCaseLabel})`, lowerCaseLabel].includes(formatVersionName(candidate))));
  if (version) return version;
  const availableVersions = versions
    .map((candidate) => `${candidate.number} is ${formatVersionName(candidate)}`)
    .join(", ");
  throw new AppError(
    "not-found",
    versions.length > 0 ? `There is no version ${argument}: ${availableVersions}.` : "The series has no versions.",
  );
}
