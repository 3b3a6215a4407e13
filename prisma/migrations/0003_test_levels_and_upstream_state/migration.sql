-- CreateEnum
CREATE TYPE "TestLevel" AS ENUM ('quick', 'full');

-- AlterEnum
ALTER TYPE "MarkKind" ADD VALUE 'acceptance';

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "testLevel" "TestLevel" NOT NULL DEFAULT 'full';

-- AlterTable
ALTER TABLE "Target" ADD COLUMN     "inventory" JSONB;

-- AlterTable
ALTER TABLE "Trial" DROP COLUMN "folders";

-- AlterTable
ALTER TABLE "Source" ADD COLUMN     "patchCursor" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "CommitfestEntry" ADD COLUMN     "checkedAt" TIMESTAMPTZ,
ADD COLUMN     "closedAt" TIMESTAMPTZ,
ADD COLUMN     "commitfestId" INTEGER;

-- AlterTable
ALTER TABLE "Commit" ADD COLUMN     "branches" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "message" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "patchHashes" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "removedLines" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
ADD COLUMN     "revertKeys" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "previousOutcome" JSONB,
ADD COLUMN     "rerunError" TEXT;

-- AlterTable
ALTER TABLE "Concern" ADD COLUMN     "changeAtMove" TEXT;

-- AlterTable
ALTER TABLE "Figure" ALTER COLUMN "runId" DROP NOT NULL;

-- AlterTable
ALTER TABLE "User" ALTER COLUMN "role" SET DEFAULT 'guest',
ALTER COLUMN "feedSecret" DROP NOT NULL;

-- CreateIndex
CREATE INDEX "Commit_patchHashes_idx" ON "Commit" USING GIN ("patchHashes");

-- CreateIndex
CREATE INDEX "Commit_revertKeys_idx" ON "Commit" USING GIN ("revertKeys");
