import type { TestCase } from "@/lib/runner-protocol/reports";

export interface TestReport {
  tests: TestCase[];
  /** Why the report shows that the suite did not finish, or null if it finished. */
  unfinished: string | null;
  /** Why the suite ran no test, if the report gives a reason. */
  skipReason?: string;
}
