"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";

/** Indicates a pending navigation, since the current page stays visible until the next one is ready. */
export function LoadingBar(): ReactNode {
  const currentUrl = `${usePathname()}?${useSearchParams()}`;
  const [navigationSourceUrl, setNavigationSourceUrl] = useState<string | null>(null);
  useEffect(() => {
    const handleNavigationStart = (): void => setNavigationSourceUrl(currentUrl);
    setNavigationSourceUrl(null);
    addEventListener("navigation-start", handleNavigationStart);
    return () => removeEventListener("navigation-start", handleNavigationStart);
  }, [currentUrl]);
  return navigationSourceUrl === currentUrl && <div role="progressbar" aria-label="Loading" className="loading-bar" />;
}
