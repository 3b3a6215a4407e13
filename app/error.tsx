"use client";

import type { ReactNode } from "react";

export default function ErrorPage(): ReactNode {
  return (
    <>
      <h1>The server could not render this page</h1>
      <p>Your saved data is not affected. If this happens again, check the server log for the cause.</p>
      <button type="button" className="button" onClick={() => location.reload()}>
        Try again
      </button>
    </>
  );
}
