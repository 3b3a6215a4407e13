export const CONCERN_STATES = ["open", "addressed", "verified", "deferred", "withdrawn"] as const;
