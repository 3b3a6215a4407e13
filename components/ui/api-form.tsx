"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useRef, useState } from "react";
import { sendApiRequest } from "./api-request";
import { clearPersistedFields, usePersistedFields } from "./use-persisted-fields";

type FormValues = Record<string, unknown>;

interface Props {
  path: string | ((fields: FormValues) => string);
  method?: "POST" | "PATCH" | "DELETE";
  /** Merged over the non-empty fields into the request body. May be a function of those fields. */
  extraBody?: object | ((fields: FormValues) => object);
  submitLabel: string;
  /** Accessible name of the submit button, if `submitLabel` alone is ambiguous. */
  submitAriaLabel?: string;
  /** Confirmation prompt for a destructive action. */
  confirmMessage?: string;
  /** Whether the submit button is styled as a link. */
  hasTextButton?: boolean;
  /** The localStorage key under which input is persisted until it is submitted. */
  storageKey?: string;
  onSuccess?(responseBody: unknown): void;
  onConflict?(): void;
  /** The page to navigate to on success. */
  nextHref?: string | ((responseBody: unknown) => string);
  /** Rendered next to the submit button. */
  secondaryActions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** Returns the form's non-empty fields. */
export function getFormValues(form: HTMLFormElement, submitter?: HTMLElement | null): FormValues {
  return Object.fromEntries([...new FormData(form, submitter)].filter(([, value]) => value !== ""));
}

export const parseOptionalNumber = (field: unknown): number | undefined => (field ? Number(field) : undefined);

/** A form that submits its fields to the API as JSON, and keeps the input if the request fails. */
export function ApiForm({
  path,
  method = "POST",
  extraBody,
  submitLabel,
  submitAriaLabel,
  confirmMessage,
  hasTextButton,
  storageKey,
  onSuccess,
  onConflict,
  nextHref,
  secondaryActions,
  className = "grid gap-3",
  children,
}: Props): ReactNode {
  const router = useRouter();
  const formRef = useRef<HTMLFormElement>(null);
  usePersistedFields(formRef, storageKey);
  const [errorMessage, setErrorMessage] = useState<string | null>(null);
  const [isSending, setSending] = useState(false);

  async function handleSubmit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isSending || (confirmMessage && !confirm(confirmMessage))) return;
    const form = event.currentTarget;
    const fields = getFormValues(form, event.nativeEvent.submitter);
    const body = { ...fields, ...(typeof extraBody === "function" ? extraBody(fields) : extraBody) };
    setSending(true);
    const response = await sendApiRequest(typeof path === "string" ? path : path(fields), method, body);
    setSending(false);
    setErrorMessage(response.errorMessage);
    if (response.isConflict && onConflict) {
      onConflict();
      router.refresh();
    }
    if (response.errorMessage !== null) return;
    if (storageKey) clearPersistedFields(storageKey);
    form.reset();
    if (nextHref) router.push(typeof nextHref === "string" ? nextHref : nextHref(response.responseBody));
    router.refresh();
    onSuccess?.(response.responseBody);
  }

  return (
    // With POST, a form that is submitted before hydration does not put a password into the URL.
    <form ref={formRef} method="post" onSubmit={handleSubmit} className={className}>
      {children}
      <div className="flex items-center gap-3">
        <button
          type="submit"
          aria-label={submitAriaLabel}
          disabled={isSending}
          className={hasTextButton ? "text-button" : "button"}
        >
          {submitLabel}
        </button>
        {secondaryActions}
      </div>
      {errorMessage && (
        <p role="alert" className="w-full text-bad">
          {errorMessage}
        </p>
      )}
    </form>
  );
}
