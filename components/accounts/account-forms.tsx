"use client";

import { type ReactNode, useState } from "react";
import { getPageHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import { LIMITS } from "@/lib/config/limits";
import { ApiForm } from "../ui/api-form";
import { CopyableText } from "../ui/copyable-text";
import { FormField } from "../ui/form-controls";

export function SignInForm({ next }: { next: string }): ReactNode {
  return (
    <ApiForm path="/api/auth/sign-in/email" submitLabel="Sign in" onSuccess={() => location.assign(next)}>
      <FormField label="Mail address">
        <input name="email" type="email" autoComplete="username" required className="field" />
      </FormField>
      <FormField label="Password">
        <input name="password" type="password" autoComplete="current-password" required className="field" />
      </FormField>
    </ApiForm>
  );
}

function NewPasswordField(): ReactNode {
  return (
    <FormField label={`New password, of ${LIMITS.passwordChars} characters or more`}>
      <input
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={LIMITS.passwordChars}
        required
        className="field"
      />
    </FormField>
  );
}

export function SignUpForm(): ReactNode {
  return (
    <ApiForm path="/api/auth/sign-up/email" submitLabel="Sign up" onSuccess={() => location.assign(getPageHref("/"))}>
      <FormField label="Name">
        <input name="name" autoComplete="name" required maxLength={100} className="field" />
      </FormField>
      <FormField label="Mail address">
        <input name="email" type="email" autoComplete="username" required className="field" />
      </FormField>
      <NewPasswordField />
    </ApiForm>
  );
}

export function TokenForm(): ReactNode {
  const [createdToken, setCreatedToken] = useState<{ name: string; token: string }>();
  return (
    <>
      <ApiForm
        path={buildApiPath("POST /account/tokens")}
        submitLabel="Create token"
        onSuccess={(responseBody) => setCreatedToken(responseBody as typeof createdToken)}
        className="flex flex-wrap items-end gap-3"
      >
        <FormField label="Token name">
          <input name="name" required placeholder="laptop" className="field" />
        </FormField>
      </ApiForm>
      {createdToken && <p>Copy the token “{createdToken.name}” now. It will not be shown again.</p>}
      {createdToken && (
        <CopyableText key={createdToken.token} text={createdToken.token} labels={["Copy", "New token"]} isOpen />
      )}
    </>
  );
}

export function SignOutButton(): ReactNode {
  const finishSignOut = (): void => {
    // The next user of this browser must not see unsent form input.
    localStorage.clear();
    location.assign(getPageHref("/"));
  };
  return <ApiForm path="/api/auth/sign-out" submitLabel="Sign out" onSuccess={finishSignOut} />;
}

export function PasswordForm(): ReactNode {
  const [isSaved, setSaved] = useState(false);
  return (
    <ApiForm
      path={buildApiPath("POST /account/password")}
      submitLabel="Set password"
      onSuccess={() => setSaved(true)}
      secondaryActions={<output>{isSaved && "✓ The password is set."}</output>}
    >
      <NewPasswordField />
    </ApiForm>
  );
}

export function AddressesForm({ addresses }: { addresses: string[] }): ReactNode {
  const buildRequestBody = (fields: Record<string, unknown>): object => ({
    addresses: String(fields.addresses ?? "").match(/[^\s,;]+/g) ?? [],
  });
  return (
    <ApiForm
      path={buildApiPath("PATCH /account")}
      method="PATCH"
      extraBody={buildRequestBody}
      submitLabel="Save addresses"
    >
      <FormField label="Additional addresses, separated by commas">
        <input name="addresses" defaultValue={addresses.join(", ")} className="field" />
      </FormField>
    </ApiForm>
  );
}
