-- DropIndex
DROP INDEX "MailWords_words_idx";

-- Hashes do not compress, and trying takes as long as indexing them.
ALTER TABLE "SeriesTerms" ALTER COLUMN "terms" SET STORAGE EXTERNAL;

-- The background gives each series' terms their chains of words.
UPDATE "Listing" SET "termsKey" = '';
INSERT INTO "StaleListing" ("seriesId", "isUrgent") SELECT "seriesId", false FROM "Listing" ORDER BY "updatedAt";
