-- Renames tables and columns, with their indexes, constraints and sequences.

ALTER TABLE "Series" RENAME COLUMN "askedUpTo" TO "lastRequestedMailId";
ALTER TABLE "Series" RENAME COLUMN "heldUntil" TO "throttledUntil";
ALTER TABLE "Series" RENAME COLUMN "problem" TO "applyError";
ALTER TABLE "Series" RENAME COLUMN "pollProblem" TO "pollError";
ALTER TABLE "Target" RENAME COLUMN "unaskedAt" TO "autoTriggeredAt";
ALTER TABLE "Target" RENAME COLUMN "under" TO "prerequisitePatchCount";
ALTER TABLE "Target" RENAME COLUMN "way" TO "applyStrategy";
ALTER TABLE "Trial" RENAME COLUMN "under" TO "prerequisitePatchCount";
ALTER TABLE "Runner" RENAME COLUMN "lacks" TO "missingTools";
ALTER TABLE "Source" RENAME COLUMN "problem" TO "error";
ALTER TABLE "Concern" RENAME COLUMN "places" TO "locations";
ALTER TABLE "Concern" RENAME COLUMN "placesKey" TO "locationsKey";
ALTER TABLE "CommitfestEntry" RENAME COLUMN "readUpTo" TO "lastMailTime";
ALTER TABLE "Visit" RENAME COLUMN "readUpTo" TO "lastReadMailId";
ALTER TABLE "Visit" RENAME COLUMN "dismissed" TO "dismissedKeys";
ALTER TABLE "Listing" RENAME COLUMN "told" TO "sentNotificationKeys";
ALTER TABLE "Listing" RENAME COLUMN "duties" TO "actionItems";
ALTER TABLE "Listing" RENAME COLUMN "termsKey" TO "searchIndexKey";
ALTER TABLE "Listing" RENAME COLUMN "figuresKey" TO "dataPointsKey";

ALTER TYPE "MarkKind" RENAME TO "AnnotationKind";

ALTER TABLE "Want" RENAME TO "SeriesRun";
ALTER INDEX "Want_pkey" RENAME TO "SeriesRun_pkey";
ALTER INDEX "Want_runId_idx" RENAME TO "SeriesRun_runId_idx";
ALTER TABLE "SeriesRun" RENAME CONSTRAINT "Want_seriesId_fkey" TO "SeriesRun_seriesId_fkey";
ALTER TABLE "SeriesRun" RENAME CONSTRAINT "Want_runId_fkey" TO "SeriesRun_runId_fkey";

ALTER TABLE "Listing" RENAME TO "SeriesSummary";
ALTER INDEX "Listing_pkey" RENAME TO "SeriesSummary_pkey";
ALTER INDEX "Listing_projectId_activeAt_idx" RENAME TO "SeriesSummary_projectId_activeAt_idx";
ALTER INDEX "Listing_projectId_updatedAt_idx" RENAME TO "SeriesSummary_projectId_updatedAt_idx";
ALTER INDEX "Listing_updatedAt_seriesId_idx" RENAME TO "SeriesSummary_updatedAt_seriesId_idx";
ALTER INDEX "Listing_title_seriesId_idx" RENAME TO "SeriesSummary_title_seriesId_idx";
ALTER INDEX "Listing_size_seriesId_idx" RENAME TO "SeriesSummary_size_seriesId_idx";
ALTER INDEX "Listing_gain_seriesId_idx" RENAME TO "SeriesSummary_gain_seriesId_idx";
ALTER INDEX "Listing_concerns_seriesId_idx" RENAME TO "SeriesSummary_concerns_seriesId_idx";
ALTER INDEX "Listing_facets_idx" RENAME TO "SeriesSummary_facets_idx";
ALTER TABLE "SeriesSummary" RENAME CONSTRAINT "Listing_seriesId_fkey" TO "SeriesSummary_seriesId_fkey";

ALTER TABLE "StaleListing" RENAME TO "SummaryInvalidation";
ALTER INDEX "StaleListing_pkey" RENAME TO "SummaryInvalidation_pkey";
ALTER INDEX "StaleListing_seriesId_idx" RENAME TO "SummaryInvalidation_seriesId_idx";
ALTER SEQUENCE "StaleListing_id_seq" RENAME TO "SummaryInvalidation_id_seq";

ALTER TABLE "Mark" RENAME TO "SeriesAnnotation";
ALTER INDEX "Mark_pkey" RENAME TO "SeriesAnnotation_pkey";
ALTER INDEX "Mark_mailId_idx" RENAME TO "SeriesAnnotation_mailId_idx";
ALTER TABLE "SeriesAnnotation" RENAME CONSTRAINT "Mark_mailId_fkey" TO "SeriesAnnotation_mailId_fkey";
ALTER TABLE "SeriesAnnotation" RENAME CONSTRAINT "Mark_userId_fkey" TO "SeriesAnnotation_userId_fkey";
ALTER SEQUENCE "Mark_id_seq" RENAME TO "SeriesAnnotation_id_seq";

ALTER TABLE "Visit" RENAME TO "SeriesReadState";
ALTER INDEX "Visit_pkey" RENAME TO "SeriesReadState_pkey";
ALTER TABLE "SeriesReadState" RENAME CONSTRAINT "Visit_userId_fkey" TO "SeriesReadState_userId_fkey";
ALTER TABLE "SeriesReadState" RENAME CONSTRAINT "Visit_seriesId_fkey" TO "SeriesReadState_seriesId_fkey";

ALTER TABLE "Notice" RENAME TO "Notification";
ALTER INDEX "Notice_pkey" RENAME TO "Notification_pkey";
ALTER INDEX "Notice_userId_id_idx" RENAME TO "Notification_userId_id_idx";
ALTER INDEX "Notice_userId_isRead_idx" RENAME TO "Notification_userId_isRead_idx";
ALTER INDEX "Notice_seriesId_key_idx" RENAME TO "Notification_seriesId_key_idx";
ALTER TABLE "Notification" RENAME CONSTRAINT "Notice_userId_fkey" TO "Notification_userId_fkey";
ALTER TABLE "Notification" RENAME CONSTRAINT "Notice_seriesId_fkey" TO "Notification_seriesId_fkey";
ALTER SEQUENCE "Notice_id_seq" RENAME TO "Notification_id_seq";

ALTER TABLE "Figure" RENAME TO "MetricDataPoint";
ALTER INDEX "Figure_pkey" RENAME TO "MetricDataPoint_pkey";
ALTER INDEX "Figure_seriesId_idx" RENAME TO "MetricDataPoint_seriesId_idx";
ALTER INDEX "Figure_measure_idx" RENAME TO "MetricDataPoint_measure_idx";
ALTER TABLE "MetricDataPoint" RENAME CONSTRAINT "Figure_seriesId_fkey" TO "MetricDataPoint_seriesId_fkey";
ALTER SEQUENCE "Figure_id_seq" RENAME TO "MetricDataPoint_id_seq";

ALTER TABLE "MailWords" RENAME TO "MailSearchDocument";
ALTER INDEX "MailWords_pkey" RENAME TO "MailSearchDocument_pkey";
ALTER TABLE "MailSearchDocument" RENAME CONSTRAINT "MailWords_mailId_fkey" TO "MailSearchDocument_mailId_fkey";

ALTER TABLE "SeriesTerms" RENAME TO "SeriesSearchIndex";
ALTER INDEX "SeriesTerms_pkey" RENAME TO "SeriesSearchIndex_pkey";
ALTER INDEX "SeriesTerms_terms_idx" RENAME TO "SeriesSearchIndex_terms_idx";
ALTER TABLE "SeriesSearchIndex" RENAME CONSTRAINT "SeriesTerms_seriesId_fkey" TO "SeriesSearchIndex_seriesId_fkey";

ALTER TABLE "StandingBenchmark" RENAME TO "ProjectBenchmark";
ALTER INDEX "StandingBenchmark_pkey" RENAME TO "ProjectBenchmark_pkey";
ALTER TABLE "ProjectBenchmark" RENAME CONSTRAINT "StandingBenchmark_projectId_fkey" TO "ProjectBenchmark_projectId_fkey";

-- Summaries hold the turn and the states, whose rules and wording changed.
INSERT INTO "SummaryInvalidation" ("seriesId", "isUrgent") SELECT "seriesId", false FROM "SeriesSummary" ORDER BY "updatedAt" DESC;
