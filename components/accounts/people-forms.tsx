"use client";

import { type ReactNode, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";
import type { SignInLinkView } from "@/lib/api/schemas/accounts";
import { ApiForm } from "../ui/api-form";
import { CopyableText } from "../ui/copyable-text";
import { FormField } from "../ui/form-controls";
import { renderOptions } from "../ui/select";

const ASSIGNABLE_ROLES = ["reviewer", "reader", "guest", "admin"];

function useSignInLink(): [ReactNode, (responseBody: unknown) => void] {
  const [signInLink, setSignInLink] = useState<SignInLinkView>();
  const linkElement = signInLink && (
    <div className="max-w-xl space-y-1 pt-2">
      <p>
        This link signs {signInLink.email} in to set a password. It works once, expires in a day, and replaces earlier
        links.
      </p>
      <CopyableText text={signInLink.link} labels={["Copy the link", `Sign-in link for ${signInLink.email}`]} />
    </div>
  );
  return [linkElement, (responseBody) => setSignInLink(responseBody as SignInLinkView)];
}

export function InviteForm(): ReactNode {
  const [linkElement, showLink] = useSignInLink();
  return (
    <>
      <ApiForm
        path={buildApiPath("POST /people")}
        submitLabel="Invite"
        onSuccess={showLink}
        className="flex flex-wrap items-end gap-3"
      >
        <FormField label="Mail address">
          <input name="email" type="email" required className="field" />
        </FormField>
        <FormField label="Name">
          <input name="name" className="field" />
        </FormField>
        <FormField label="Role">
          <select name="role" className="field">
            {renderOptions(ASSIGNABLE_ROLES)}
          </select>
        </FormField>
      </ApiForm>
      {linkElement}
    </>
  );
}

export function PasswordResetButton({ email }: { email: string }): ReactNode {
  const [linkElement, showLink] = useSignInLink();
  return (
    linkElement || (
      <ApiForm
        path={buildApiPath("POST /people/{email}/links", { email })}
        submitLabel="Create reset link"
        onSuccess={showLink}
        hasTextButton
      />
    )
  );
}

export function RoleForm({ email, role }: { email: string; role: string }): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("PATCH /people/{email}", { email })}
      method="PATCH"
      submitLabel="Change"
      hasTextButton
      className="flex flex-wrap items-center gap-3"
    >
      <select name="role" aria-label={`Role of ${email}`} defaultValue={role} className="field">
        {renderOptions([...ASSIGNABLE_ROLES, "none"])}
      </select>
    </ApiForm>
  );
}
