import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InviteForm, PasswordResetButton, RoleForm } from "@/components/accounts/people-forms";
import { ApiForm } from "@/components/ui/api-form";
import { ColumnHeaders } from "@/components/ui/column-headers";
import { Panel } from "@/components/ui/panel";
import { ScrollArea } from "@/components/ui/scroll-area";
import { StatusText } from "@/components/ui/status-text";
import { isSignUpOpen } from "@/lib/accounts/auth";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadUserViews } from "@/lib/accounts/users";
import { buildApiPath } from "@/lib/api/paths";
import { FIRST_ADMIN_EMAIL } from "@/lib/config/first-admin";
import { loadCurrentCaller, withPageErrorHandling } from "../page-data";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactNode> {
  await withPageErrorHandling(async () => requireAdmin(await loadCurrentCaller()));
  const [users, isOpen] = [await loadUserViews(), await isSignUpOpen()];
  return (
    <>
      <h1>People</h1>
      <ScrollArea label="People" className="box">
        <table className="grid-table">
          <thead>
            <ColumnHeaders names={["Name", "Mail address", "Role", "Password"]} />
          </thead>
          <tbody>
            {users.map(({ name, email, role, isConfirmed }) => (
              <tr key={email}>
                <th scope="row">{name}</th>
                <td>
                  {email}{" "}
                  {!isConfirmed && (
                    <StatusText summary={{ tone: "warning", text: "unconfirmed: has not used a sign-in link" }} />
                  )}
                </td>
                <td>{email === FIRST_ADMIN_EMAIL ? role : <RoleForm key={role} email={email} role={role} />}</td>
                <td>
                  <PasswordResetButton email={email} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollArea>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Panel title="Invite someone" note="Creates a sign-in link for you to send">
          <InviteForm />
        </Panel>
        <Panel title={`Sign-up is ${isOpen ? "open" : "closed"}`}>
          <p>
            While sign-up is open, anyone can create a guest account with any mail address. A guest can read only public
            projects until you change the role.
          </p>
          <ApiForm
            path={buildApiPath(isOpen ? "DELETE /sign-up" : "POST /sign-up")}
            method={isOpen ? "DELETE" : "POST"}
            submitLabel={isOpen ? "Close sign-up" : "Open sign-up"}
          />
        </Panel>
      </div>
    </>
  );
}
