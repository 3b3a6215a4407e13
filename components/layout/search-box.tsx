"use client";

import Form from "next/form";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { getPageHref } from "@/lib/api/page-urls";

export function SearchBox(): ReactNode {
  const query = useSearchParams();
  const [search, project] = [query.get("search") ?? "", query.get("project")];
  return (
    <search className="grow max-md:order-last max-md:w-full md:mx-auto md:max-w-md">
      <Form action={getPageHref("/")} prefetch={false}>
        <input
          key={search}
          name="search"
          type="search"
          aria-label="Search"
          defaultValue={search}
          placeholder="Search words, people, files, functions…"
          className="field w-full py-1"
        />
        {project && <input type="hidden" name="project" value={project} />}
      </Form>
    </search>
  );
}
