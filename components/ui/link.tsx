import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Disables prefetching: a table contains dozens of links, and every page is rendered from the database on request. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
