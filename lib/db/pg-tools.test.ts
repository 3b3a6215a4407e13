import { expect, test } from "vitest";
import { toLibpqUrl } from "./pg-tools";

test.each([
  [
    "postgresql://app:p%40ss@db:5433/main?schema=public&sslmode=no-verify",
    "postgresql://app@db:5433/main?sslmode=require",
  ],
  ["postgres://db/main?password=a&sslpassword=b", "postgres://db/main"],
  ["postgresql:///main?host=%2Frun%2Fpostgresql", "postgresql:///main?host=%2Frun%2Fpostgresql"],
])("converts %s to the libpq URL %s", (url, expected) => {
  expect(toLibpqUrl(url)).toBe(expected);
});
