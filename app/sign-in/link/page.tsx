import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { INVALID_SIGN_IN_LINK_PATH } from "@/lib/accounts/sign-in-link-plugin";
import { loadSignInLinkUser } from "@/lib/accounts/sign-in-links";
import { getSearchParam, type PageProps } from "../../page-data";

export const metadata: Metadata = { title: "Sign in", robots: { index: false } };

export default async function SignInLinkPage(props: PageProps): Promise<ReactNode> {
  const token = (await getSearchParam(props, "token")) ?? "";
  const user = await loadSignInLinkUser(token);
  if (!user) redirect(INVALID_SIGN_IN_LINK_PATH);
  return (
    <form method="post" action="/api/auth/sign-in/link" className="mx-auto max-w-sm space-y-4">
      <h1>Sign in</h1>
      <p className="wrap-anywhere">This link signs you in as {user.email}. It works once.</p>
      <input type="hidden" name="token" value={token} />
      <button type="submit" className="button">
        Sign in
      </button>
    </form>
  );
}
