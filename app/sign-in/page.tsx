import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SignInForm } from "@/components/accounts/account-forms";
import { Link } from "@/components/ui/link";
import { isSignUpOpen } from "@/lib/accounts/auth";
import { isAuthenticatedUser } from "@/lib/accounts/roles";
import { getPageHref } from "@/lib/api/page-urls";
import { getSearchParam, loadCurrentCaller, type PageProps } from "../page-data";

export const metadata: Metadata = { title: "Sign in" };

const SAME_ORIGIN_PATH_PATTERN = /^(\/\w[\w.%-]*)+(\?[!-~]*)?$/;

export default async function SignInPage(props: PageProps): Promise<ReactNode> {
  const next = (await getSearchParam(props, "next")) ?? "";
  const caller = await loadCurrentCaller();
  return (
    <div className="mx-auto max-w-sm space-y-4">
      <h1>Sign in</h1>
      {(await getSearchParam(props, "error")) && (
        <p role="alert" className="text-bad">
          That link has been used or replaced, or is over a day old.
        </p>
      )}
      {next && isAuthenticatedUser(caller) && caller.role !== "admin" && (
        <p role="alert">
          The {caller.role} role cannot access that page. Ask an admin for another role, or sign in as another user.
        </p>
      )}
      <SignInForm next={SAME_ORIGIN_PATH_PATTERN.test(next) ? next : getPageHref("/")} />
      <p className="text-muted">
        No password, or forgotten it? An admin can give you a link, from the People page or with{" "}
        <code>patchbench user link</code>.{" "}
        {(await isSignUpOpen()) && <Link href={getPageHref("/sign-up")}>Or sign up.</Link>}
      </p>
    </div>
  );
}
