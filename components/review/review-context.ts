import type { SeriesView } from "@/lib/api/schemas/series";

/** Page data shared by the review components. */
export interface ReviewContext {
  series: SeriesView;
  /** The current user's ID, or null if the caller is not allowed to review. */
  reviewerId: string | null;
  topics: string[];
}
