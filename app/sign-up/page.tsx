import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { SignUpForm } from "@/components/accounts/account-forms";
import { isSignUpOpen } from "@/lib/accounts/auth";

export const metadata: Metadata = { title: "Sign up" };

export default async function SignUpPage(): Promise<ReactNode> {
  await connection();
  return (
    <div className="mx-auto max-w-sm space-y-4">
      <h1>Sign up</h1>
      {(await isSignUpOpen()) ? (
        <>
          <p>A new account can read public projects. An admin can grant it more access.</p>
          <SignUpForm />
        </>
      ) : (
        <p>Sign-up is closed. Ask an admin for a link.</p>
      )}
    </div>
  );
}
