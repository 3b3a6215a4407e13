"use client";

import { type ReactNode, useId } from "react";
import { buildApiPath } from "@/lib/api/paths";
import type { ConcernView } from "@/lib/api/schemas/review";
import type { NewConcern } from "@/lib/api/schemas/review-requests";
import { ApiForm, parseOptionalNumber } from "../ui/api-form";
import { FormField, TextButton } from "../ui/form-controls";
import { renderOptions } from "../ui/select";
import { useEditBaseline } from "../ui/use-edit-baseline";

export function SaveDraftButton(): ReactNode {
  return (
    <button type="submit" name="draft" value="yes" className="button">
      Save as draft
    </button>
  );
}

export function NoteField({ label, text, rows = 3 }: { label: string; text?: string; rows?: number }): ReactNode {
  return (
    <FormField label={label} className="w-full">
      <textarea name="note" defaultValue={text} rows={rows} placeholder="Markdown" className="field" />
    </FormField>
  );
}

function ConcernFields({
  topics,
  title,
  topic,
  weight = "question",
  hasFocus,
}: Partial<Pick<ConcernView, "title" | "topic" | "weight">> & { topics: string[]; hasFocus?: boolean }): ReactNode {
  const datalistId = useId();
  return (
    <div className="flex flex-wrap gap-3">
      <FormField label="Title" className="grow">
        {/* biome-ignore lint/a11y/noAutofocus: the reviewer has just opened this form */}
        <input name="title" defaultValue={title} required maxLength={300} autoFocus={hasFocus} className="field" />
      </FormField>
      <FormField label="Topic">
        <input name="topic" defaultValue={topic ?? ""} list={datalistId} maxLength={100} className="field" />
      </FormField>
      <datalist id={datalistId}>{renderOptions(topics)}</datalist>
      <FormField label="Weight">
        <select name="weight" defaultValue={weight} className="field">
          {renderOptions(["blocking", "question", "nit"])}
        </select>
      </FormField>
    </div>
  );
}

export interface ConcernFormProps {
  series: number;
  anchor: Partial<NewConcern>;
  topics: string[];
  topic?: string | undefined;
  storageKey: string;
  /** Set if the form was opened on demand. Adds a Cancel button and focuses the title. */
  onClose?(): void;
  /** Additional form fields. */
  children?: ReactNode;
}

export function ConcernForm({
  series,
  anchor,
  topics,
  topic,
  storageKey,
  onClose,
  children,
}: ConcernFormProps): ReactNode {
  return (
    <ApiForm
      path={buildApiPath("POST /series/{series}/concerns", { series })}
      extraBody={({ draft, version }) => ({ version: parseOptionalNumber(version), ...anchor, draft: Boolean(draft) })}
      submitLabel="Raise concern"
      storageKey={storageKey}
      onSuccess={onClose}
      secondaryActions={
        <>
          <SaveDraftButton />
          {onClose && <TextButton label="Cancel" onClick={onClose} />}
        </>
      }
      className="order-last grid w-full max-w-4xl gap-3"
    >
      {children}
      <ConcernFields topics={topics} topic={topic} hasFocus={onClose !== undefined} />
      <NoteField label="Note" />
    </ApiForm>
  );
}

interface EditConcernFormProps extends Pick<ConcernView, "title" | "topic" | "weight" | "revision"> {
  path: string;
  topics: string[];
  onClose(): void;
}

export function EditConcernForm({ path, revision, onClose, ...fieldProps }: EditConcernFormProps): ReactNode {
  const { expected, onConflict } = useEditBaseline(revision, path);
  return (
    <ApiForm
      {...{ path, onConflict }}
      method="PATCH"
      extraBody={({ topic = null }) => ({ topic, revision: expected })}
      submitLabel="Save changes"
      storageKey={path}
      onSuccess={onClose}
      secondaryActions={<TextButton label="Cancel" onClick={onClose} />}
      className="order-last grid w-full gap-3"
    >
      <ConcernFields {...fieldProps} hasFocus />
    </ApiForm>
  );
}
