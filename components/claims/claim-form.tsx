"use client";

import { type ReactNode, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";
import { ApiForm, parseOptionalNumber } from "../ui/api-form";
import { FormField, TextButton } from "../ui/form-controls";
import { Select, type SelectOption } from "../ui/select";

/** The versions and measures that a claim can be pinned to. */
export interface ClaimFormOptions {
  seriesId: number;
  versions: SelectOption[];
  measures: string[];
}

interface Props {
  formOptions: ClaimFormOptions;
  messageId: string;
  /** The passage or attachment to pin, unless the form's fields select one. */
  posted?: { passage?: string; attachment?: number };
  onSuccess?(): void;
  secondaryActions?: ReactNode;
  children?: ReactNode;
}

export function ClaimForm({ formOptions, messageId, posted, onSuccess, secondaryActions, children }: Props): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/claims", { series: formOptions.seriesId })}
      extraBody={({ version, attachment }) => ({
        mail: messageId,
        version: parseOptionalNumber(version),
        ...(attachment ? { attachment: parseOptionalNumber(attachment), passage: undefined } : posted),
      })}
      submitLabel="Pin"
      onSuccess={onSuccess}
      secondaryActions={secondaryActions}
      className="order-last flex w-full flex-wrap items-end gap-3"
    >
      {children}
      <Select label="Claim about" name="version" options={formOptions.versions} />
      <Select
        label="Compare with result"
        name="measure"
        emptyOptionLabel="None"
        options={formOptions.measures.map((name) => [name, name])}
      />
    </ApiForm>
  );
}

/** Opens a claim form prefilled with the selected text of the mail. */
export function PinClaimButton({
  formOptions,
  messageId,
  attachments,
}: Props & { attachments: SelectOption[] }): ReactNode {
  const [passage, setPassage] = useState<string | null>(null);
  const [isPinned, setPinned] = useState(false);
  if (passage === null)
    return (
      <TextButton
        label={isPinned ? "Pinned. Pin another" : "Pin a claim"}
        onClick={() => setPassage(String(getSelection()))}
      />
    );
  const handlePinned = (): void => {
    setPassage(null);
    setPinned(true);
  };
  return (
    <ClaimForm
      formOptions={formOptions}
      messageId={messageId}
      onSuccess={handlePinned}
      secondaryActions={<TextButton label="Cancel" onClick={() => setPassage(null)} />}
    >
      <FormField label="Passage, quoted exactly from the mail" className="w-full">
        <textarea name="passage" defaultValue={passage} rows={4} className="field font-mono text-xs" />
      </FormField>
      <Select label="Or an attachment" name="attachment" emptyOptionLabel="None" options={attachments} />
    </ClaimForm>
  );
}
