import type { ReactNode } from "react";
import { getRunHref } from "@/lib/api/page-urls";
import type { CheckResults } from "@/lib/api/schemas/series";
import { summarizeBuild } from "@/lib/presentation/checks";
import { formatNumber } from "@/lib/presentation/summaries";
import { formatCompilerWarning } from "@/lib/runner-protocol/compiler-warnings";
import { formatShortSha } from "@/lib/util/text";
import { Link } from "../ui/link";
import { PreformattedText } from "../ui/preformatted-text";
import { StatusText } from "../ui/status-text";
import { CommandOutput } from "./command-output";

export function BuildReport({ version, rejects }: { version: CheckResults; rejects: string | null }): ReactNode {
  const { apply, build } = version;
  return (
    <section className="box">
      <div className="box-title">
        <h2>Applies, builds</h2>
        <StatusText summary={summarizeBuild(version)} />
        {build.seconds !== null && <span className="text-muted">{formatNumber(build.seconds)} s</span>}
        {build.run && <Link href={getRunHref(build.run)}>Build log</Link>}
      </div>
      <div className="space-y-2 p-3">
        {apply.base && (
          <p>
            The base is <code>{formatShortSha(apply.base)}</code>, {apply.baseReason}.
          </p>
        )}
        {apply.state === "conflict" ? (
          <PreformattedText text={apply.message ?? ""} />
        ) : (
          <p className="whitespace-pre-line">{apply.message ?? "The patches are being applied."}</p>
        )}
        {rejects && <CommandOutput label="Rejected hunks" text={rejects} className="box" />}
        {apply.needsRebase && (
          <>
            <p>
              Needs a rebase since <code>{formatShortSha(apply.needsRebase.commit)}</code>, “{apply.needsRebase.subject}
              ”:
            </p>
            <PreformattedText text={apply.needsRebase.message} />
          </>
        )}
        {build.message && build.message !== apply.message && <PreformattedText text={build.message} />}
        {build.uncompiledFiles.length > 0 && (
          <p>
            No build compiled these changed files:{" "}
            <code className="wrap-anywhere">{build.uncompiledFiles.join(", ")}</code>
          </p>
        )}
        {build.warnings.length > 0 && <PreformattedText text={build.warnings.map(formatCompilerWarning).join("\n")} />}
      </div>
    </section>
  );
}
