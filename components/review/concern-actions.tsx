"use client";

import type { ComponentProps, ReactNode } from "react";
import { CONCERN_STATES } from "@/lib/api/concern-states";
import { buildApiPath } from "@/lib/api/paths";
import { ApiForm } from "../ui/api-form";
import { FormField, TextButton } from "../ui/form-controls";
import { FormToggle } from "../ui/form-toggle";
import { Select, type SelectOption } from "../ui/select";
import { useEditBaseline } from "../ui/use-edit-baseline";
import { ConcernForm, type ConcernFormProps, EditConcernForm, NoteField, SaveDraftButton } from "./concern-form";

/** Raises a concern on a patch, a test or a benchmark result. */
export function RaiseConcernButton({
  label = "Raise a concern",
  ...formProps
}: Omit<ConcernFormProps, "storageKey"> & { label?: string }): ReactNode {
  const storageKey = `concern ${formProps.series} ${JSON.stringify(formProps.anchor)}`;
  return (
    <FormToggle label={label} storageKey={storageKey}>
      {(close) => <ConcernForm {...formProps} storageKey={storageKey} onClose={close} />}
    </FormToggle>
  );
}

/** Opens a concern form prefilled with `passage` or, without one, the selected text of the mail. */
export function RaisePassageConcernButton({
  passage,
  ...formProps
}: Omit<ConcernFormProps, "storageKey"> & { passage?: string }): ReactNode {
  const storageKey = `passage ${formProps.series} ${formProps.anchor.mail} ${formProps.anchor.comment ?? ""}`;
  return (
    <FormToggle label={passage ? "Make it a concern" : "Raise a concern"} storageKey={storageKey}>
      {(close, selection) => (
        <ConcernForm {...formProps} storageKey={storageKey} onClose={close}>
          <FormField label="Passage, quoted exactly from the mail">
            <textarea
              name="passage"
              defaultValue={passage ?? selection}
              required
              rows={4}
              className="field font-mono text-xs"
            />
          </FormField>
        </ConcernForm>
      )}
    </FormToggle>
  );
}

export function EditConcernButton(props: Omit<ComponentProps<typeof EditConcernForm>, "onClose">): ReactNode {
  return (
    <FormToggle label="Edit" ariaLabel={`Edit the concern: ${props.title}`} storageKey={props.path}>
      {(close) => <EditConcernForm {...props} onClose={close} />}
    </FormToggle>
  );
}

interface EditNoteProps {
  path: string;
  note: string;
  revision: number;
}

function EditNoteForm({ path, note, revision, onClose }: EditNoteProps & { onClose(): void }): ReactNode {
  const { expected, onConflict } = useEditBaseline(revision, path);
  return (
    <ApiForm
      {...{ path, onConflict }}
      method="PATCH"
      extraBody={() => ({ revision: expected })}
      submitLabel="Save changes"
      storageKey={path}
      onSuccess={onClose}
      secondaryActions={<TextButton label="Cancel" onClick={onClose} />}
      className="order-last grid w-full gap-3"
    >
      <NoteField label="Your note" text={note} />
    </ApiForm>
  );
}

export function EditNoteButton(props: EditNoteProps): ReactNode {
  return (
    <FormToggle label="Edit" ariaLabel="Edit your note" storageKey={props.path}>
      {(close) => <EditNoteForm {...props} onClose={close} />}
    </FormToggle>
  );
}

interface ConcernReplyFormProps {
  path: string;
  /** The first option is the default. */
  versions: SelectOption[];
  isDraft: boolean;
}

export function ConcernReplyForm({ path, versions, isDraft }: ConcernReplyFormProps): ReactNode {
  return (
    <ApiForm
      path={path}
      extraBody={({ version, draft }) => ({ version: Number(version), draft: Boolean(draft) })}
      submitLabel="Save"
      storageKey={path}
      secondaryActions={!isDraft && <SaveDraftButton />}
      className="flex flex-wrap items-end gap-3 border-line border-t pt-3"
    >
      <NoteField label="Reply" rows={2} />
      <Select
        label="Mark as"
        name="state"
        emptyOptionLabel="No change"
        options={CONCERN_STATES.map((state) => [state, state])}
      />
      <Select label="In version" name="version" options={versions} />
    </ApiForm>
  );
}

/** Lets a reviewer cite a mail as addressing a concern, for authors who respond only by mail. */
export function MarkAddressedButton({
  series,
  mail,
  concerns,
}: {
  series: number;
  mail: string;
  concerns: SelectOption[];
}): ReactNode {
  const storageKey = `cite ${series} ${mail}`;
  return (
    <FormToggle label="Mark a concern as addressed" storageKey={storageKey}>
      {(close, selection) => (
        <ApiForm
          path={({ concern }) =>
            buildApiPath("POST /series/{series}/concerns/{concern}/history", { series, concern: String(concern) })
          }
          extraBody={() => ({ concern: undefined, mail, state: "addressed" })}
          submitLabel="Mark as addressed"
          storageKey={storageKey}
          onSuccess={close}
          secondaryActions={<TextButton label="Cancel" onClick={close} />}
          className="order-last flex w-full flex-wrap items-end gap-3"
        >
          <NoteField label="Note" text={selection.trim().replace(/^(?=.)/gm, "> ")} rows={2} />
          <Select label="Concern" name="concern" options={concerns} />
        </ApiForm>
      )}
    </FormToggle>
  );
}
