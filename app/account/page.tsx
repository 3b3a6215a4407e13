import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AddressesForm, PasswordForm, SignOutButton, TokenForm } from "@/components/accounts/account-forms";
import { ApiForm } from "@/components/ui/api-form";
import { FormattedDate } from "@/components/ui/formatted-date";
import { hasPassword } from "@/lib/accounts/auth";
import { requireUser } from "@/lib/accounts/roles";
import { loadTokenViews } from "@/lib/accounts/tokens";
import { loadAccountView } from "@/lib/accounts/users";
import { buildApiPath } from "@/lib/api/paths";
import { loadCurrentCaller, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const caller = await loadCurrentCaller();
  const { id, name, email, role } = await withPageErrorHandling(() => requireUser(caller));
  const { addresses } = await loadAccountView(id);
  return (
    <div className="mx-auto max-w-lg space-y-4">
      <h1>{name}</h1>
      <p>
        You are signed in as {email}, with the role {role}.
        {role === "guest" && " A guest can read only public projects. An admin can change your role."}
      </p>
      <SignOutButton />
      <h2 className="pt-4">Mailing list addresses</h2>
      <p className="text-muted">Replies to mail from {email}, or from these addresses, count as replies to you.</p>
      <AddressesForm key={addresses.join()} addresses={addresses} />
      <h2 className="pt-4">Password</h2>
      <p className="text-muted">
        {(await hasPassword(id))
          ? "This account has a password. It works until you set a new one, which signs you out of other browsers."
          : "With a password, you can sign in without a link. Setting one signs you out of other browsers."}
      </p>
      <PasswordForm />
      <h2 className="pt-4">Tokens</h2>
      <p className="text-muted">
        A token authenticates as you: in <code>PATCHBENCH_TOKEN</code>, in API requests, and as the password that{" "}
        <code>git fetch</code> asks for.
      </p>
      {(await loadTokenViews(id)).map(({ name, createdAt }) => (
        <div key={name} className="flex items-baseline gap-3">
          <span className="grow wrap-anywhere">{name}</span>
          <FormattedDate date={createdAt} />
          <ApiForm
            path={buildApiPath("DELETE /account/tokens/{token}", { token: name })}
            method="DELETE"
            submitLabel="Revoke"
            hasTextButton
          />
        </div>
      ))}
      <TokenForm />
      <h2 className="pt-4">Feeds</h2>
      <p className="text-muted">Anyone who has a feed's URL can read that feed, and nothing else.</p>
      <ApiForm
        path={buildApiPath("DELETE /account/feeds")}
        method="DELETE"
        submitLabel="Revoke all of my feeds"
        confirmMessage="Your feed reader will need new URLs. Continue?"
      />
    </div>
  );
}
