import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { getPageHref } from "@/lib/api/page-urls";

export default function NotFound(): ReactNode {
  return (
    <>
      <h1>Page not found</h1>
      <p>
        Check the URL, or search from <Link href={getPageHref("/")}>the dashboard</Link>.
      </p>
    </>
  );
}
