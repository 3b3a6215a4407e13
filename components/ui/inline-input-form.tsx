"use client";

import { type ReactNode, useState } from "react";
import { ApiForm } from "./api-form";
import { TextButton } from "./form-controls";

interface Props {
  label: string;
  field: [name: string, label: string];
  isOptional?: boolean;
  path: string;
  extraBody?: object;
  submitLabel: string;
}

const focusInput = (input: HTMLInputElement | null): void => input?.focus();

/** A button that expands into a form with a single text input. */
export function InlineInputForm({ label, field: [name, fieldLabel], isOptional, ...formProps }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  if (!isOpen) return <TextButton label={label} onClick={() => setOpen(true)} />;
  return (
    <ApiForm
      {...formProps}
      onSuccess={close}
      hasTextButton
      secondaryActions={<TextButton label="Cancel" onClick={close} />}
      className="flex flex-wrap items-baseline gap-x-3"
    >
      <input
        ref={focusInput}
        name={name}
        aria-label={fieldLabel}
        placeholder={fieldLabel}
        required={!isOptional}
        onKeyDown={({ key }) => key === "Escape" && close()}
        className="field py-0.5"
      />
    </ApiForm>
  );
}
