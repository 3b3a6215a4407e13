import { ACCOUNT_OPERATIONS } from "./accounts";
import { DASHBOARD_OPERATIONS } from "./dashboard";
import { PERFORMANCE_OPERATIONS } from "./performance";
import { PROJECT_OPERATIONS } from "./projects";
import { REVIEW_OPERATIONS } from "./review";
import { RUN_OPERATIONS } from "./runs";
import { SERIES_OPERATIONS } from "./series";

export const OPERATIONS_BY_TAG = {
  accounts: ACCOUNT_OPERATIONS,
  dashboard: DASHBOARD_OPERATIONS,
  projects: PROJECT_OPERATIONS,
  series: SERIES_OPERATIONS,
  performance: PERFORMANCE_OPERATIONS,
  review: REVIEW_OPERATIONS,
  runs: RUN_OPERATIONS,
};

/** Every API operation. The route handlers and the OpenAPI document both take their schemas from this table. */
export const OPERATIONS = {
  ...ACCOUNT_OPERATIONS,
  ...DASHBOARD_OPERATIONS,
  ...PROJECT_OPERATIONS,
  ...SERIES_OPERATIONS,
  ...PERFORMANCE_OPERATIONS,
  ...REVIEW_OPERATIONS,
  ...RUN_OPERATIONS,
};

export type Operations = typeof OPERATIONS;
export type OperationKey = keyof Operations;
