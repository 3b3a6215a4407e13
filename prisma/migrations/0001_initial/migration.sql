-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "ApplyState" AS ENUM ('applied', 'conflict', 'empty');

-- CreateEnum
CREATE TYPE "SourceKind" AS ENUM ('archive', 'imap', 'commitfest', 'commits');

-- CreateEnum
CREATE TYPE "RunState" AS ENUM ('queued', 'running', 'done', 'error');

-- CreateEnum
CREATE TYPE "ConcernWeight" AS ENUM ('blocking', 'question', 'nit');

-- CreateEnum
CREATE TYPE "ConcernState" AS ENUM ('open', 'addressed', 'verified', 'deferred', 'withdrawn');

-- CreateEnum
CREATE TYPE "MarkKind" AS ENUM ('label', 'reviewer', 'subscriber', 'closed');

-- CreateTable
CREATE TABLE "Setting" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "isPublic" BOOLEAN NOT NULL,
    "repo" TEXT,
    "branch" TEXT,
    "recipe" TEXT,
    "topics" TEXT,
    "archive" TEXT,
    "commitfest" TEXT,
    "hackorum" TEXT,
    "pollSeconds" INTEGER NOT NULL,
    "tip" TEXT,
    "tipPinnedAt" TIMESTAMPTZ,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Blob" (
    "hash" TEXT NOT NULL,
    "data" BYTEA NOT NULL,

    CONSTRAINT "Blob_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Mail" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "rawHash" TEXT NOT NULL,
    "patchesKey" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "senderName" TEXT NOT NULL,
    "senderAddress" TEXT NOT NULL,
    "date" TIMESTAMPTZ,
    "ancestors" TEXT[],
    "mentions" TEXT[],
    "changeId" TEXT,
    "baseCommit" TEXT,
    "trailers" TEXT[],
    "mayQuoteCode" BOOLEAN NOT NULL,
    "warnings" TEXT[],
    "removed" BOOLEAN NOT NULL DEFAULT false,
    "ref" JSONB,
    "seriesId" INTEGER NOT NULL,

    CONSTRAINT "Mail_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MailLink" (
    "hash" INTEGER NOT NULL,
    "mailId" INTEGER NOT NULL,

    CONSTRAINT "MailLink_pkey" PRIMARY KEY ("hash","mailId")
);

-- CreateTable
CREATE TABLE "MailWords" (
    "mailId" INTEGER NOT NULL,
    "words" tsvector NOT NULL,
    "prose" TEXT NOT NULL,

    CONSTRAINT "MailWords_pkey" PRIMARY KEY ("mailId")
);

-- CreateTable
CREATE TABLE "Correction" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "change" JSONB NOT NULL,
    "summary" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Correction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Patch" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "filename" TEXT,
    "subject" TEXT,
    "part" INTEGER,
    "total" INTEGER,
    "contentHash" TEXT NOT NULL,
    "files" TEXT[],
    "added" INTEGER NOT NULL,
    "removed" INTEGER NOT NULL,
    "addedLines" INTEGER[],
    "oldLines" INTEGER[],
    "symbols" TEXT[],
    "functions" TEXT[],

    CONSTRAINT "Patch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Series" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "title" TEXT NOT NULL DEFAULT '',
    "mailOrder" INTEGER[],
    "lastMailAt" TIMESTAMPTZ,
    "anchorId" INTEGER NOT NULL,
    "watched" BOOLEAN NOT NULL DEFAULT false,
    "askedUpTo" INTEGER NOT NULL DEFAULT 0,
    "heldUntil" TIMESTAMPTZ,
    "polledAt" TIMESTAMPTZ,
    "pollProblem" TEXT,
    "problem" TEXT,
    "mergedIntoId" INTEGER,
    "revision" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "Series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Version" (
    "seriesId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "label" TEXT,
    "mailId" INTEGER NOT NULL,
    "mailIds" INTEGER[],
    "patchIds" INTEGER[],
    "branch" TEXT,
    "otherSets" JSONB NOT NULL,
    "base" TEXT,
    "complete" BOOLEAN NOT NULL,
    "reason" TEXT NOT NULL,
    "targetKey" TEXT NOT NULL,

    CONSTRAINT "Version_pkey" PRIMARY KEY ("seriesId","number")
);

-- CreateTable
CREATE TABLE "SidePatch" (
    "patchId" INTEGER NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "set" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "SidePatch_pkey" PRIMARY KEY ("patchId")
);

-- CreateTable
CREATE TABLE "Target" (
    "projectId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "state" "ApplyState" NOT NULL,
    "base" TEXT NOT NULL,
    "baseTree" TEXT NOT NULL,
    "baseReason" TEXT NOT NULL,
    "commits" TEXT[],
    "trees" TEXT[],
    "under" INTEGER NOT NULL,
    "files" JSONB NOT NULL,
    "way" TEXT,
    "rejects" TEXT,
    "checkedTip" TEXT,
    "brokenBy" JSONB,
    "note" TEXT NOT NULL,
    "mailIds" INTEGER[],
    "unaskedAt" TIMESTAMPTZ,

    CONSTRAINT "Target_pkey" PRIMARY KEY ("projectId","key")
);

-- CreateTable
CREATE TABLE "Trial" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "targetKey" TEXT NOT NULL,
    "patchIds" INTEGER[],
    "under" INTEGER NOT NULL,
    "branch" TEXT,
    "mode" TEXT,
    "allSuites" BOOLEAN NOT NULL,
    "only" TEXT[],
    "folders" JSONB,

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Benchmark" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,

    CONSTRAINT "Benchmark_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StandingBenchmark" (
    "projectId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,

    CONSTRAINT "StandingBenchmark_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateTable
CREATE TABLE "Study" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "question" JSONB NOT NULL,

    CONSTRAINT "Study_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Bundle" (
    "mailId" INTEGER NOT NULL,
    "data" BYTEA NOT NULL,

    CONSTRAINT "Bundle_pkey" PRIMARY KEY ("mailId")
);

-- CreateTable
CREATE TABLE "Claim" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "versionMailId" INTEGER NOT NULL,
    "passage" TEXT,
    "attachment" INTEGER,
    "measure" TEXT,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Claim_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Source" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "kind" "SourceKind" NOT NULL,
    "url" TEXT,
    "password" TEXT,
    "watch" BOOLEAN NOT NULL DEFAULT false,
    "cursor" TEXT,
    "checkedAt" TIMESTAMPTZ,
    "readAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "dueAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "problem" TEXT,

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CommitfestEntry" (
    "projectId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "commitfest" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "messageIds" TEXT[],
    "readUpTo" TEXT,

    CONSTRAINT "CommitfestEntry_pkey" PRIMARY KEY ("projectId","number")
);

-- CreateTable
CREATE TABLE "Commit" (
    "projectId" INTEGER NOT NULL,
    "sha" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "date" TIMESTAMPTZ NOT NULL,
    "messageIds" TEXT[],
    "isRead" BOOLEAN NOT NULL DEFAULT false,
    "files" TEXT[],
    "addedLines" INTEGER[],

    CONSTRAINT "Commit_pkey" PRIMARY KEY ("projectId","sha")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "job" JSONB NOT NULL,
    "priority" INTEGER NOT NULL,
    "needs" TEXT[],
    "state" "RunState" NOT NULL DEFAULT 'queued',
    "result" JSONB,
    "error" TEXT,
    "activity" TEXT,
    "runner" TEXT,
    "leaseId" TEXT,
    "queueJobId" TEXT NOT NULL,
    "queueAttempt" INTEGER NOT NULL DEFAULT 0,
    "queuedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leasedAt" TIMESTAMPTZ,
    "finishedAt" TIMESTAMPTZ,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Runner" (
    "name" TEXT NOT NULL,
    "instance" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "cpu" TEXT NOT NULL,
    "cores" INTEGER NOT NULL,
    "lacks" TEXT[],
    "seenAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Runner_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Want" (
    "seriesId" INTEGER NOT NULL,
    "runId" INTEGER NOT NULL,

    CONSTRAINT "Want_pkey" PRIMARY KEY ("seriesId","runId")
);

-- CreateTable
CREATE TABLE "LogChunk" (
    "runId" INTEGER NOT NULL,
    "sequence" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "LogChunk_pkey" PRIMARY KEY ("runId","sequence")
);

-- CreateTable
CREATE TABLE "Concern" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "topic" TEXT,
    "weight" "ConcernWeight" NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "patchId" INTEGER,
    "path" TEXT,
    "line" INTEGER,
    "endLine" INTEGER,
    "symbol" TEXT,
    "code" JSONB NOT NULL DEFAULT '[]',
    "test" TEXT,
    "measure" TEXT,
    "passageMailId" INTEGER,
    "passage" TEXT,
    "places" JSONB NOT NULL DEFAULT '[]',
    "placesKey" TEXT,

    CONSTRAINT "Concern_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ConcernEvent" (
    "id" SERIAL NOT NULL,
    "concernId" INTEGER NOT NULL,
    "mailId" INTEGER NOT NULL,
    "state" "ConcernState",
    "edit" TEXT,
    "note" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "citedMailId" INTEGER,
    "isDraft" BOOLEAN NOT NULL DEFAULT false,
    "reviewId" INTEGER,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ConcernEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Probe" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "mode" TEXT,
    "concernId" INTEGER,
    "sourceMailId" INTEGER,

    CONSTRAINT "Probe_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "messageId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "words" TEXT NOT NULL,
    "afterId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SeenFile" (
    "userId" TEXT NOT NULL,
    "key" TEXT NOT NULL,

    CONSTRAINT "SeenFile_pkey" PRIMARY KEY ("userId","key")
);

-- CreateTable
CREATE TABLE "Mark" (
    "id" SERIAL NOT NULL,
    "mailId" INTEGER NOT NULL,
    "kind" "MarkKind" NOT NULL,
    "text" TEXT NOT NULL DEFAULT '',
    "afterId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Mark_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Visit" (
    "userId" TEXT NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "readUpTo" INTEGER NOT NULL DEFAULT 0,
    "dismissed" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Visit_pkey" PRIMARY KEY ("userId","seriesId")
);

-- CreateTable
CREATE TABLE "SavedFilter" (
    "userId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "filter" JSONB NOT NULL,

    CONSTRAINT "SavedFilter_pkey" PRIMARY KEY ("userId","name")
);

-- CreateTable
CREATE TABLE "Notice" (
    "id" SERIAL NOT NULL,
    "userId" TEXT NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "page" TEXT NOT NULL,
    "mailId" INTEGER,
    "isRead" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StaleListing" (
    "id" BIGSERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "isUrgent" BOOLEAN NOT NULL,

    CONSTRAINT "StaleListing_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Listing" (
    "seriesId" INTEGER NOT NULL,
    "projectId" INTEGER NOT NULL,
    "updatedAt" TIMESTAMPTZ NOT NULL,
    "activeAt" TIMESTAMPTZ NOT NULL,
    "title" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "gain" DOUBLE PRECISION NOT NULL,
    "concerns" INTEGER NOT NULL,
    "facets" TEXT[],
    "functions" TEXT[],
    "row" JSONB NOT NULL,
    "duties" JSONB NOT NULL,
    "told" TEXT[],
    "termsKey" TEXT NOT NULL,
    "figuresKey" TEXT NOT NULL,

    CONSTRAINT "Listing_pkey" PRIMARY KEY ("seriesId")
);

-- CreateTable
CREATE TABLE "SeriesTerms" (
    "seriesId" INTEGER NOT NULL,
    "terms" BIGINT[],
    "concerns" TEXT NOT NULL,

    CONSTRAINT "SeriesTerms_pkey" PRIMARY KEY ("seriesId")
);

-- CreateTable
CREATE TABLE "Figure" (
    "id" BIGSERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "projectId" INTEGER NOT NULL,
    "measure" TEXT NOT NULL,
    "runId" INTEGER NOT NULL,
    "unit" TEXT NOT NULL,
    "setting" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "baseCommit" TEXT NOT NULL,
    "baseDate" TIMESTAMPTZ NOT NULL,
    "base" DOUBLE PRECISION,
    "effect" JSONB,

    CONSTRAINT "Figure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "hash" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "userId" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Token_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "ErrorCount" (
    "part" TEXT NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "ErrorCount_pkey" PRIMARY KEY ("part")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" TEXT NOT NULL DEFAULT 'reader',
    "addresses" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "feedSecret" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "scope" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ,
    "refreshTokenExpiresAt" TIMESTAMPTZ,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RateLimit" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "lastRequest" BIGINT NOT NULL,

    CONSTRAINT "RateLimit_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Project_name_key" ON "Project"("name");

-- CreateIndex
CREATE INDEX "Mail_messageId_idx" ON "Mail"("messageId");

-- CreateIndex
CREATE INDEX "Mail_flawed_idx" ON "Mail"("projectId", "id") WHERE (cardinality(warnings) > 0);

-- CreateIndex
CREATE INDEX "Mail_seriesId_idx" ON "Mail"("seriesId");

-- CreateIndex
CREATE UNIQUE INDEX "Mail_projectId_key_key" ON "Mail"("projectId", "key");

-- CreateIndex
CREATE INDEX "MailWords_words_idx" ON "MailWords" USING GIN ("words");

-- CreateIndex
CREATE INDEX "Correction_mailId_idx" ON "Correction"("mailId");

-- CreateIndex
CREATE INDEX "Patch_mailId_idx" ON "Patch"("mailId");

-- CreateIndex
CREATE INDEX "Series_projectId_watched_idx" ON "Series"("projectId", "watched");

-- CreateIndex
CREATE INDEX "Series_mergedIntoId_idx" ON "Series"("mergedIntoId");

-- CreateIndex
CREATE INDEX "Version_mailId_idx" ON "Version"("mailId");

-- CreateIndex
CREATE INDEX "SidePatch_seriesId_idx" ON "SidePatch"("seriesId");

-- CreateIndex
CREATE INDEX "Trial_mailId_idx" ON "Trial"("mailId");

-- CreateIndex
CREATE INDEX "Benchmark_mailId_idx" ON "Benchmark"("mailId");

-- CreateIndex
CREATE INDEX "Study_mailId_idx" ON "Study"("mailId");

-- CreateIndex
CREATE INDEX "Claim_mailId_idx" ON "Claim"("mailId");

-- CreateIndex
CREATE UNIQUE INDEX "Source_projectId_kind_key" ON "Source"("projectId", "kind");

-- CreateIndex
CREATE INDEX "CommitfestEntry_messageIds_idx" ON "CommitfestEntry" USING GIN ("messageIds");

-- CreateIndex
CREATE INDEX "Commit_messageIds_idx" ON "Commit" USING GIN ("messageIds");

-- CreateIndex
CREATE UNIQUE INDEX "Run_leaseId_key" ON "Run"("leaseId");

-- CreateIndex
CREATE INDEX "Run_state_idx" ON "Run"("state");

-- CreateIndex
CREATE INDEX "Run_finishedAt_idx" ON "Run"("finishedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Run_projectId_key_key" ON "Run"("projectId", "key");

-- CreateIndex
CREATE INDEX "Want_runId_idx" ON "Want"("runId");

-- CreateIndex
CREATE INDEX "Concern_mailId_idx" ON "Concern"("mailId");

-- CreateIndex
CREATE INDEX "ConcernEvent_concernId_idx" ON "ConcernEvent"("concernId");

-- CreateIndex
CREATE INDEX "Probe_mailId_idx" ON "Probe"("mailId");

-- CreateIndex
CREATE INDEX "Review_mailId_idx" ON "Review"("mailId");

-- CreateIndex
CREATE INDEX "Mark_mailId_idx" ON "Mark"("mailId");

-- CreateIndex
CREATE INDEX "Notice_userId_id_idx" ON "Notice"("userId", "id");

-- CreateIndex
CREATE INDEX "Notice_userId_isRead_idx" ON "Notice"("userId", "isRead");

-- CreateIndex
CREATE INDEX "Notice_seriesId_key_idx" ON "Notice"("seriesId", "key");

-- CreateIndex
CREATE INDEX "StaleListing_seriesId_idx" ON "StaleListing"("seriesId");

-- CreateIndex
CREATE INDEX "Listing_projectId_activeAt_idx" ON "Listing"("projectId", "activeAt");

-- CreateIndex
CREATE INDEX "Listing_projectId_updatedAt_idx" ON "Listing"("projectId", "updatedAt");

-- CreateIndex
CREATE INDEX "Listing_updatedAt_seriesId_idx" ON "Listing"("updatedAt", "seriesId");

-- CreateIndex
CREATE INDEX "Listing_title_seriesId_idx" ON "Listing"("title", "seriesId");

-- CreateIndex
CREATE INDEX "Listing_size_seriesId_idx" ON "Listing"("size", "seriesId");

-- CreateIndex
CREATE INDEX "Listing_gain_seriesId_idx" ON "Listing"("gain", "seriesId");

-- CreateIndex
CREATE INDEX "Listing_concerns_seriesId_idx" ON "Listing"("concerns", "seriesId");

-- CreateIndex
CREATE INDEX "Listing_facets_idx" ON "Listing" USING GIN ("facets");

-- CreateIndex
CREATE INDEX "SeriesTerms_terms_idx" ON "SeriesTerms" USING GIN ("terms");

-- CreateIndex
CREATE INDEX "Figure_seriesId_idx" ON "Figure"("seriesId");

-- CreateIndex
CREATE INDEX "Figure_measure_idx" ON "Figure" USING HASH ("measure");

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "RateLimit_key_key" ON "RateLimit"("key");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- AddForeignKey
ALTER TABLE "Mail" ADD CONSTRAINT "Mail_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mail" ADD CONSTRAINT "Mail_rawHash_fkey" FOREIGN KEY ("rawHash") REFERENCES "Blob"("hash") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mail" ADD CONSTRAINT "Mail_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MailWords" ADD CONSTRAINT "MailWords_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Correction" ADD CONSTRAINT "Correction_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Correction" ADD CONSTRAINT "Correction_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Patch" ADD CONSTRAINT "Patch_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Patch" ADD CONSTRAINT "Patch_contentHash_fkey" FOREIGN KEY ("contentHash") REFERENCES "Blob"("hash") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Series" ADD CONSTRAINT "Series_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Series" ADD CONSTRAINT "Series_mergedIntoId_fkey" FOREIGN KEY ("mergedIntoId") REFERENCES "Series"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Version" ADD CONSTRAINT "Version_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Version" ADD CONSTRAINT "Version_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SidePatch" ADD CONSTRAINT "SidePatch_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SidePatch" ADD CONSTRAINT "SidePatch_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Target" ADD CONSTRAINT "Target_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Benchmark" ADD CONSTRAINT "Benchmark_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StandingBenchmark" ADD CONSTRAINT "StandingBenchmark_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Study" ADD CONSTRAINT "Study_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bundle" ADD CONSTRAINT "Bundle_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Claim" ADD CONSTRAINT "Claim_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Claim" ADD CONSTRAINT "Claim_versionMailId_fkey" FOREIGN KEY ("versionMailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Claim" ADD CONSTRAINT "Claim_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Source" ADD CONSTRAINT "Source_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommitfestEntry" ADD CONSTRAINT "CommitfestEntry_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Commit" ADD CONSTRAINT "Commit_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Want" ADD CONSTRAINT "Want_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Want" ADD CONSTRAINT "Want_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LogChunk" ADD CONSTRAINT "LogChunk_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Concern" ADD CONSTRAINT "Concern_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Concern" ADD CONSTRAINT "Concern_passageMailId_fkey" FOREIGN KEY ("passageMailId") REFERENCES "Mail"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Concern" ADD CONSTRAINT "Concern_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConcernEvent" ADD CONSTRAINT "ConcernEvent_concernId_fkey" FOREIGN KEY ("concernId") REFERENCES "Concern"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConcernEvent" ADD CONSTRAINT "ConcernEvent_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConcernEvent" ADD CONSTRAINT "ConcernEvent_citedMailId_fkey" FOREIGN KEY ("citedMailId") REFERENCES "Mail"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConcernEvent" ADD CONSTRAINT "ConcernEvent_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ConcernEvent" ADD CONSTRAINT "ConcernEvent_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Probe" ADD CONSTRAINT "Probe_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Probe" ADD CONSTRAINT "Probe_sourceMailId_fkey" FOREIGN KEY ("sourceMailId") REFERENCES "Mail"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Probe" ADD CONSTRAINT "Probe_concernId_fkey" FOREIGN KEY ("concernId") REFERENCES "Concern"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SeenFile" ADD CONSTRAINT "SeenFile_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mark" ADD CONSTRAINT "Mark_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Mail"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mark" ADD CONSTRAINT "Mark_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Visit" ADD CONSTRAINT "Visit_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Visit" ADD CONSTRAINT "Visit_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SavedFilter" ADD CONSTRAINT "SavedFilter_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Notice" ADD CONSTRAINT "Notice_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Notice" ADD CONSTRAINT "Notice_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Listing" ADD CONSTRAINT "Listing_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SeriesTerms" ADD CONSTRAINT "SeriesTerms_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Listing"("seriesId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Figure" ADD CONSTRAINT "Figure_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Listing"("seriesId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
