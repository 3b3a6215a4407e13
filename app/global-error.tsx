"use client";

import type { ReactNode } from "react";
import ErrorPage from "./error";
import "./globals.css";

/** Shown when the root layout itself fails to render, such as while the database is unreachable. */
export default function GlobalError(): ReactNode {
  return (
    <html lang="en">
      <body>
        <title>Patchbench</title>
        <main className="mx-auto max-w-lg space-y-4 p-4">
          <ErrorPage />
        </main>
      </body>
    </html>
  );
}
