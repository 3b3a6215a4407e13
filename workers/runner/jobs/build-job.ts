import { LIMITS } from "@/lib/config/limits";
import { findNewWarnings, parseCompilerWarnings } from "@/lib/runner-protocol/compiler-warnings";
import type { BuildJob } from "@/lib/runner-protocol/jobs";
import type { BuildResult } from "@/lib/runner-protocol/reports";
import { Builder, BuildFailedError } from "../builder";
import type { JobContext } from "../job-context";
import { findUncompiledFiles } from "./uncompiled-files";

export async function runBuildJob(context: JobContext, job: BuildJob): Promise<BuildResult> {
  const builder = await Builder.create(context, job.profile);
  const { base, head } = job.source;
  try {
    // The base may have built successfully on another runner, and still fail on this one.
    const baseLog = await builder.ensureBuildLog({ base, head: base }).catch((error: unknown) => {
      if (!(error instanceof BuildFailedError) || head.tree === base.tree) throw error;
      throw new Error(`The base does not build on this runner:\n${error.message}`);
    });
    const log = await builder.ensureBuildLog(job.source);
    if (!builder.hasBuilt) context.progress.log(`Built earlier on this runner:\n${log}`);
    const warnings = findNewWarnings(parseCompilerWarnings(baseLog), parseCompilerWarnings(log));
    const uncompiledFiles = await findUncompiledFiles(context, job.source, await builder.ensureLayers(job.source));
    return {
      kind: "build",
      passed: true,
      failure: null,
      warnings: warnings.slice(0, LIMITS.newWarnings),
      uncompiledFiles,
    };
  } catch (error) {
    if (error instanceof BuildFailedError)
      return { kind: "build", passed: false, failure: error.message, warnings: [] };
    throw error;
  }
}
