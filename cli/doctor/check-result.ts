export interface CheckResult {
  name: string;
  /** `bad` means that a feature cannot work at all. */
  state: "good" | "warning" | "bad";
  found: string;
  remedy: string | null;
}

export function createCheckResult(
  name: string,
  found: string,
  remedy: string | false | null = null,
  state: CheckResult["state"] = "warning",
): CheckResult {
  return { name, found, remedy: remedy || null, state: remedy ? state : "good" };
}
