import type { ReactNode } from "react";
import { getPageHref } from "@/lib/api/page-urls";
import { Link } from "../ui/link";
import { PreformattedText } from "../ui/preformatted-text";

export function GettingStarted({
  project,
  isSignedIn,
}: {
  project: string | undefined;
  isSignedIn: boolean;
}): ReactNode {
  return (
    <div className="max-w-3xl space-y-4">
      <h1>No series yet</h1>
      {!isSignedIn && (
        <p>
          Private projects are visible only after you <Link href={getPageHref("/sign-in")}>sign in</Link>.
        </p>
      )}
      <h2>1. Add a project</h2>
      <p>
        Specify its git repository, and a recipe that builds and tests it. In a checkout, the command is{" "}
        <code>bin/patchbench</code>.
      </p>
      <PreformattedText text="patchbench project add pg --repo ~/src/postgres --recipe postgres" />
      <h2>2. Import a thread</h2>
      <p>
        Pass an mbox file or, if the project has an <code>--archive</code>, a link to any of its mails. With{" "}
        <code>--watch</code>, each version is built and tested, and the results appear on this page.
        {project && (
          <>
            {" "}
            You can also <Link href={getPageHref("/import", { project })}>import in the browser</Link>.
          </>
        )}
      </p>
      <PreformattedText text={`patchbench import ${project ?? "pg"} thread.mbox --watch`} />
    </div>
  );
}
