"use client";

import { type ReactNode, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";
import { ApiForm } from "../ui/api-form";
import { TextButton } from "../ui/form-controls";

export function RemoveMailButton({ project, messageId }: { project: string; messageId: string }): ReactNode {
  const [isConfirming, setConfirming] = useState(false);
  if (!isConfirming) return <TextButton label="Remove" onClick={() => setConfirming(true)} />;
  return (
    <ApiForm
      path={buildApiPath("DELETE /projects/{project}/mail/{mail}", { project, mail: messageId })}
      method="DELETE"
      submitLabel="Remove permanently"
      secondaryActions={<TextButton label="Cancel" onClick={() => setConfirming(false)} />}
      className="order-last flex w-full flex-wrap items-center gap-3 py-1"
    >
      <p>This deletes the mail, its patches and their results. Importing it again will not restore it.</p>
    </ApiForm>
  );
}
